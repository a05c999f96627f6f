externalMetrics: {enabled: true, certManager: {enabled: true}}
