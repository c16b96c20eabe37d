// Package deploy holds a Dockerfile, manifests for Kubernetes, and their test. It has no code.
package deploy
