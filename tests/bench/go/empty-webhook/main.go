//go:build bench

// Command empty-webhook is the floor of every Go webhook: controller-runtime's server, with a handler that
// decodes the object and allows it. The build tag keeps its many dependencies out of `make lint`.
package main

import (
	"context"
	"flag"
	"log"
	"net/http"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	logf "sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager/signals"
	"sigs.k8s.io/controller-runtime/pkg/webhook"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"
)

func main() {
	port := flag.Int("port", 9443, "the port on 127.0.0.1")
	certificates := flag.String("certificates", "", "the folder of tls.crt and tls.key")
	flag.Parse()
	logf.SetLogger(logr.Discard())

	decoder := admission.NewDecoder(runtime.NewScheme())
	allow := func(_ context.Context, request admission.Request) admission.Response {
		var object unstructured.Unstructured
		if err := decoder.Decode(request, &object); err != nil {
			return admission.Errored(http.StatusBadRequest, err)
		}
		return admission.Allowed("")
	}

	server := webhook.NewServer(webhook.Options{Host: "127.0.0.1", Port: *port, CertDir: *certificates})
	server.Register("/validate", &admission.Webhook{Handler: admission.HandlerFunc(allow)})
	if err := server.Start(signals.SetupSignalHandler()); err != nil {
		log.Fatal(err)
	}
}
