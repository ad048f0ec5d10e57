//go:build browser && jupyter

package e2e

import (
	"bufio"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
)

// jupyterLab serves a copy of the guide's notebook, and returns its link. The kernel has the wheel, and no Go on its path.
func jupyterLab(t *testing.T) string {
	program, kernel, folder := os.Getenv("ROCLAB_TEST_JUPYTER"), os.Getenv("ROCLAB_TEST_KERNEL"), t.TempDir()
	if program == "" || kernel == "" {
		t.Fatal("run make test-python, which installs JupyterLab and the wheel")
	}
	check(t, os.WriteFile(filepath.Join(folder, "python.ipynb"), must(os.ReadFile("../docs/python.ipynb")), 0o600))
	lab := exec.Command(program, "--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", "--IdentityProvider.token=test",
		"--expose-app-in-browser", "--LabApp.news_url=None", "--LabApp.extension_manager=readonly",
		"--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate")
	lab.Dir = folder
	lab.Env = []string{"HOME=" + t.TempDir(), "PATH=" + kernel + "/bin", "JUPYTER_PATH=" + kernel + "/share/jupyter"}
	log := bufio.NewScanner(must(lab.StderrPipe()))
	check(t, lab.Start())
	t.Cleanup(func() {
		_ = lab.Process.Signal(syscall.SIGTERM)
		_ = lab.Wait()
	})
	for log.Scan() {
		if address := regexp.MustCompile(`http://127\.0\.0\.1:[1-9]\d*/lab`).FindString(log.Text()); address != "" {
			go func() {
				for log.Scan() { // or its pipe would fill
				}
			}()
			return address + "/tree/python.ipynb?token=test"
		}
	}
	t.Fatal("JupyterLab did not start")
	return ""
}

func isServed(link string) bool {
	connection, err := net.Dial("tcp", must(url.Parse(link)).Host)
	return err == nil && connection.Close() == nil
}

func TestJupyterLabRunsTheGuideAndItsThresholdCanBeDragged(t *testing.T) {
	const (
		notebook = "jupyterapp.shell.currentWidget"
		lastCell = notebook + ".content.widgets.at(-1)"
	)
	link, b := jupyterLab(t), newTab(t, "") // JupyterLab has errors of its own
	command := func(name string) { eval[bool](b, `jupyterapp.commands.execute(%q).then(() => true)`, name) }
	workbench := func(other string) string {
		b.until(`(`+notebook+`.content.scrollToCell(`+lastCell+`), find("iframe[title=roclab]").src !== %q)`, other)
		return eval[string](b, `find("iframe[title=roclab]").src`)
	}
	b.resize(1280, 1100)
	b.open(link).until(notebook + `.sessionContext.kernelDisplayStatus === "idle"`)
	command("notebook:run-all-cells")
	first := workbench("")

	b.enterFrame()
	b.waitFor(".heading >> 5,000 cases")
	b.drag(handle, scoresArea, 0.1, 0.5)
	b.until(`Number(find("[name=threshold]").value) < 0.2`)
	b.settle()
	threshold, caught := b.text("[name=threshold]"), strings.ReplaceAll(b.text("[data-metric=tp]"), ",", "")
	b.frame = 0
	counted := eval[string](b, `new Promise((resolve) => {
		const code = 'print(sum(y and s > %s for y, s in zip(payments["is_fraud"], payments["score"])), end="")';
		`+notebook+`.sessionContext.session.kernel.requestExecute({code}).onIOPub = (m) => m.content.text && resolve(m.content.text);
	})`, threshold)
	if caught != counted {
		t.Errorf("at %s the page catches %s, and Python counts %s", threshold, caught, counted)
	}

	command("notebook:run-all-cells")
	second := workbench(first)
	if isServed(first) || !isServed(second) {
		t.Error("running the cell again did not replace its workbench")
	}

	command("docmanager:save")
	saved := eval[string](b, `jupyterapp.serviceManager.contents.get("python.ipynb").then((file) => JSON.stringify(file.content))`)
	eval[bool](b, notebook+`.sessionContext.shutdown().then(() => true)`)
	eventually(t, "the workbench ends with its kernel", func() bool { return !isServed(second) })

	// Another person's JupyterLab does not trust the notebook, and strips what it could run.
	b.open(jupyterLab(t)).until(notebook + `.context.isReady`)
	eval[bool](b, notebook+`.model.fromJSON(JSON.parse(JSON.stringify(%s, (key, value) => key === "trusted" ? false : value))); true`, saved)
	b.until(`(` + notebook + `.content.scrollToItem(5), find(".jp-RenderedHTML img")?.naturalWidth && find(".jp-RenderedHTML li >> BR"))`)
	if eval[bool](b, notebook+`.model.cells.get(5).trusted`) {
		t.Error("the saved notebook is trusted")
	}
}
