# From the top of the repository: docker build -f deploy/Dockerfile -t trimtab:0.1.0 .
FROM debian:12-slim AS build
WORKDIR /src
COPY . .
RUN ./dev build && deploy/image-root.sh build/trimtab /image

FROM scratch
COPY --from=build /image /
USER 65532:65532
EXPOSE 9789 9790
ENTRYPOINT ["/usr/bin/trimtab"]
CMD ["run", "--config", "/etc/trimtab/config"]
