version: v2
plugins:
  - local: [go, run, google.golang.org/protobuf/cmd/protoc-gen-go] # the runtime's own version
    out: proto
    opt: paths=source_relative
  - local: [go, tool, -modfile=tools/go.mod, protoc-gen-go-grpc]
    out: proto
    opt: paths=source_relative
