image: {tag: 20260102}
rbac: {kinds: [Deployment], namespace: shop}
externalMetrics: {enabled: true, certManager: {enabled: true, issuerRef: {name: company, kind: ClusterIssuer}}}
