# From the root of the checkout: docker build -f deploy/Dockerfile -t volley .
FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -o /volley ./cmd/volley

FROM gcr.io/distroless/static-debian12:nonroot
COPY --from=build /volley /usr/local/bin/volley
ENTRYPOINT ["volley"]
