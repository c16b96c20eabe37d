package deploy

import (
	"crypto/tls"
	"crypto/x509"
	"database/sql"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	_ "github.com/go-sql-driver/mysql"

	"github.com/volleysql/volley/server/access"
)

// The manifests go through a real API server. No pod starts: what the server
// stored for each container is run as a process, on loopback.
func TestManifestsMakeACluster(t *testing.T) {
	programs := os.Getenv("VOLLEY_TEST_KUBERNETES")
	if programs == "" {
		t.Skip("set VOLLEY_TEST_KUBERNETES to a folder that holds etcd, kube-apiserver and kubectl")
	}
	c := &cluster{t: t, programs: programs, folder: t.TempDir(), ports: map[int]string{}}
	c.startAPI()
	c.kubectl("label", "namespace", "default", "pod-security.kubernetes.io/warn=restricted")
	c.kubectl("create", "secret", "generic", "volley", "--from-literal=password=sesame", "--from-literal=token="+strings.Repeat("a1", 32))
	c.kubectl("create", "secret", "tls", "volley-tls", "--cert="+c.folder+"/tls.crt", "--key="+c.folder+"/tls.key")
	c.kubectl("apply", "-k", ".", "--warnings-as-errors")
	c.run(exec.Command("go", "build", "-o", c.folder, "../cmd/volley"))

	service := get[struct{ Spec serviceSpec }](c, "service/volley").Spec
	driver := get[deployment](c, "deployment/volley-driver")
	c.checkService(service, driver)
	c.startPod("driver", driver)
	scaler := get[struct {
		Spec struct {
			MinReplicas    int
			ScaleTargetRef struct{ Name string }
		}
	}](c, "hpa/volley-executor").Spec
	for i := range scaler.MinReplicas {
		delete(c.ports, 7078) // each pod has its own
		c.startPod(fmt.Sprint("executor-", i), get[deployment](c, "deployment/"+scaler.ScaleTargetRef.Name))
	}

	db := must(sql.Open("mysql", "root:sesame@tcp(127.0.0.1:"+c.ports[3306]+")/?tls=skip-verify"))
	defer db.Close()
	var groups, rows int
	err := db.QueryRow("SELECT count(*), sum(n) FROM (SELECT count(*) AS n FROM generate_series(1, 1000000) AS s(i) GROUP BY i % 1000) AS g").Scan(&groups, &rows)
	if err != nil || groups != 1000 || rows != 1000000 {
		t.Errorf("got %d groups of %d rows, and %v", groups, rows, err)
	}
	c.await("both executors to join", func() bool {
		response := must(trusting.Get("https://root:sesame@127.0.0.1:" + c.ports[4040] + "/api/executors"))
		defer response.Body.Close()
		var all struct{ Executors []struct{ Host string } }
		return json.NewDecoder(response.Body).Decode(&all) == nil && len(all.Executors) == 2 && all.Executors[0].Host == "node"
	})
}

type serviceSpec struct {
	Selector map[string]string
	Ports    []struct{ TargetPort int }
}

type deployment struct {
	Spec struct {
		Template struct {
			Metadata struct{ Labels map[string]string }
			Spec     struct {
				Containers []container
				Volumes    []struct {
					Name   string
					Secret struct{ SecretName string }
				}
			}
		}
	}
}

type container struct {
	Command []string
	Env     []struct {
		Name      string
		ValueFrom struct {
			SecretKeyRef struct{ Name, Key string }
			FieldRef     struct{ FieldPath string }
		}
	}
	Ports []struct {
		Name          string
		ContainerPort int
	}
	VolumeMounts                  []struct{ Name, MountPath string }
	ReadinessProbe, LivenessProbe probe
}

type probe struct {
	HTTPGet   struct{ Scheme, Port, Path string }
	TCPSocket struct{ Port string }
}

type secret struct{ Data map[string][]byte }

type cluster struct {
	t                     *testing.T
	programs, folder, api string
	// ports gives a free port for each that a container names.
	ports map[int]string
}

// trusting skips the certificate's check, as a kubelet's probes do.
var trusting = &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func freePort() string {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	return fmt.Sprint(listener.Addr().(*net.TCPAddr).Port)
}

func answers(address string) bool {
	response, err := trusting.Get(address)
	return err == nil && response.Body.Close() == nil && response.StatusCode == http.StatusOK
}

func (c *cluster) await(what string, done func() bool) {
	for deadline := time.Now().Add(3 * time.Minute); !done(); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(deadline) {
			c.t.Fatal("gave up waiting for " + what)
		}
	}
}

func (c *cluster) run(command *exec.Cmd) []byte {
	var problems strings.Builder
	command.Stderr = &problems
	printed, err := command.Output()
	if err != nil {
		c.t.Fatalf("%s: %v\n%s", command, err, &problems)
	}
	return printed
}

func (c *cluster) start(command *exec.Cmd, stop os.Signal) {
	var printed strings.Builder
	command.Stdout, command.Stderr = &printed, &printed
	check(command.Start())
	c.t.Cleanup(func() {
		_ = command.Process.Signal(stop)
		if err := command.Wait(); c.t.Failed() || err != nil && stop != os.Kill {
			c.t.Errorf("%s: %v\n%s", command, err, printed.String()[max(0, printed.Len()-2000):])
		}
	})
}

func (c *cluster) startAPI() {
	pair := must(access.SelfSigned())
	certificate, key, tokens := c.folder+"/tls.crt", c.folder+"/tls.key", c.folder+"/tokens.csv"
	check(os.WriteFile(certificate, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: pair.Certificate[0]}), 0o600))
	check(os.WriteFile(key, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(pair.PrivateKey))}), 0o600))
	check(os.WriteFile(tokens, []byte("test,test,1,system:masters\n"), 0o600))
	store, peer, port := "http://127.0.0.1:"+freePort(), "http://127.0.0.1:"+freePort(), freePort()
	c.start(exec.Command(c.programs+"/etcd", "--data-dir="+c.folder+"/etcd", "--listen-client-urls="+store, "--advertise-client-urls="+store,
		"--listen-peer-urls="+peer, "--initial-advertise-peer-urls="+peer, "--initial-cluster=default="+peer), os.Kill)
	c.start(exec.Command(c.programs+"/kube-apiserver", "--etcd-servers="+store, "--bind-address=127.0.0.1", "--secure-port="+port,
		"--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none", "--service-cluster-ip-range=10.0.0.0/24", "--authorization-mode=RBAC",
		"--tls-cert-file="+certificate, "--tls-private-key-file="+key, "--token-auth-file="+tokens,
		"--service-account-issuer=test", "--service-account-key-file="+certificate, "--service-account-signing-key-file="+key), os.Kill)
	c.api = "https://127.0.0.1:" + port
	c.await("the API server", func() bool { return answers(c.api + "/readyz") })
}

func (c *cluster) kubectl(args ...string) []byte {
	return c.run(exec.Command(c.programs+"/kubectl", append(args, "--kubeconfig="+os.DevNull, "--cache-dir="+c.folder+"/cache",
		"--server="+c.api, "--token=test", "--insecure-skip-tls-verify")...))
}

func get[T any](c *cluster, name string) (object T) {
	check(json.Unmarshal(c.kubectl("get", name, "--output=json"), &object))
	return object
}

func (c *cluster) checkService(service serviceSpec, driver deployment) {
	for label, value := range service.Selector {
		if driver.Spec.Template.Metadata.Labels[label] != value {
			c.t.Errorf("the driver lacks the label %s=%s", label, value)
		}
	}
	command := strings.Join(driver.Spec.Template.Spec.Containers[0].Command, " ")
	for _, port := range service.Ports {
		if !strings.Contains(command, fmt.Sprint("=0.0.0.0:", port.TargetPort)) {
			c.t.Errorf("the driver does not listen on %d", port.TargetPort)
		}
	}
}

// startPod does a kubelet's part, and returns once the probes pass.
func (c *cluster) startPod(name string, d deployment) {
	pod := d.Spec.Template.Spec
	spec := pod.Containers[0]
	fields := map[string]string{"metadata.name": name, "spec.nodeName": "node", "status.podIP": "127.0.0.1"}
	changes := []string{"=0.0.0.0", "=127.0.0.1", "=volley", "=127.0.0.1"}
	env := []string{}
	for _, variable := range spec.Env {
		value := fields[variable.ValueFrom.FieldRef.FieldPath]
		if from := variable.ValueFrom.SecretKeyRef; from.Name != "" {
			value = string(get[secret](c, "secret/"+from.Name).Data[from.Key])
		}
		env, changes = append(env, variable.Name+"="+value), append(changes, "$("+variable.Name+")", value)
	}
	named := map[string]string{}
	for _, port := range spec.Ports {
		c.ports[port.ContainerPort] = freePort()
		named[port.Name] = "127.0.0.1:" + c.ports[port.ContainerPort]
	}
	for port, free := range c.ports {
		changes = append(changes, fmt.Sprint(":", port), ":"+free)
	}
	folders := map[string]string{}
	for _, volume := range pod.Volumes {
		if folders[volume.Name] = c.t.TempDir(); volume.Secret.SecretName != "" {
			for file, content := range get[secret](c, "secret/"+volume.Secret.SecretName).Data {
				check(os.WriteFile(filepath.Join(folders[volume.Name], file), content, 0o600))
			}
		}
	}
	for _, mount := range spec.VolumeMounts {
		changes = append(changes, mount.MountPath, folders[mount.Name])
	}
	process := exec.Command(filepath.Join(c.folder, spec.Command[0]))
	for _, arg := range spec.Command[1:] {
		process.Args = append(process.Args, strings.NewReplacer(changes...).Replace(arg))
	}
	process.Env = env
	c.start(process, syscall.SIGTERM)

	for _, probe := range [...]probe{spec.ReadinessProbe, spec.LivenessProbe} {
		c.await("the probes of "+name, func() bool {
			if get := probe.HTTPGet; get.Port != "" {
				return answers(get.Scheme + "://" + named[get.Port] + get.Path)
			}
			conn, err := net.Dial("tcp", named[probe.TCPSocket.Port])
			return err == nil && conn.Close() == nil
		})
	}
}
