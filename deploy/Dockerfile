# The service with the native engine. From the repository's root:
#
#     docker build -f deploy/Dockerfile -t truthscore .

FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION=devel
RUN make build VERSION="$VERSION" \
    && install -D truthscore /image/truthscore \
    && install -D -m 644 /etc/ssl/certs/ca-certificates.crt /image/etc/ssl/certs/ca-certificates.crt \
    && install -d -m 1777 /image/tmp \
    && install -d -m 700 -o 65532 -g 65532 /image/state

FROM scratch
COPY --from=build /image/ /
USER 65532:65532
ENV TRUTHSCORE_STATE_DIR=/state \
    TRUTHSCORE_SAVED_VERSION_FILE=/state/scoring_version.json
VOLUME /state
ENTRYPOINT ["/truthscore"]
CMD ["serve"]
