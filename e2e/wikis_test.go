//go:build browser && wikis

package e2e

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// These tests put the share dialog's snippets into Debian's MediaWiki and DokuWiki.

// realWiki is one whose settings and pages are in a folder of its own.
type realWiki struct {
	t               *testing.T
	folder, address string
	environment     []string
}

func newRealWiki(t *testing.T) *realWiki {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	return &realWiki{t: t, folder: t.TempDir(), address: listener.Addr().String()}
}

// url is on another site than roclab's.
func (w *realWiki) url() string {
	return "http://" + strings.Replace(w.address, "127.0.0.1", "localhost", 1)
}

func (w *realWiki) php(arguments ...string) *exec.Cmd {
	command := exec.Command("php", append([]string{"-d", "opcache.enable=0"}, arguments...)...)
	command.Env = append(os.Environ(), w.environment...)
	return command
}

func (w *realWiki) run(input string, arguments ...string) {
	command := w.php(arguments...)
	command.Stdin = strings.NewReader(input)
	if out, err := command.CombinedOutput(); err != nil {
		w.t.Fatalf("%v\n%s", err, out)
	}
}

func (w *realWiki) serve(arguments ...string) {
	command := w.php(append(arguments, "-S", w.address)...)
	check(w.t, command.Start())
	w.t.Cleanup(func() { _, _ = command.Process.Kill(), command.Wait() })
	eventually(w.t, "the wiki listens", func() bool {
		connection, err := net.Dial("tcp", w.address)
		return err == nil && connection.Close() == nil
	})
}

func (w *realWiki) write(name, text string) string {
	path := filepath.Join(w.folder, name)
	check(w.t, os.MkdirAll(filepath.Dir(path), 0o700))
	check(w.t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// publisher makes a page under some settings, and returns its link.
type publisher func(name, markup, settings string) string

func mediaWiki(t *testing.T) publisher {
	const home = "/usr/share/mediawiki"
	w := newRealWiki(t)
	local := filepath.Join(w.folder, "LocalSettings.php")
	w.environment = []string{"MW_CONFIG_FILE=" + local}
	w.run("", home+"/maintenance/install.php", "--dbtype=sqlite", "--dbpath="+w.folder, "--confpath="+w.folder, "--server="+w.url(),
		"--scriptpath=", "--pass=only-for-this-test", "Wiki", "Admin")
	installed := string(must(os.ReadFile(local))) + "$wgPingback = false; $wgCacheDirectory = __DIR__; $wgJobRunRate = 0;\n"
	w.serve("-t", home)
	return func(name, markup, settings string) string {
		w.write("LocalSettings.php", installed+settings)
		w.run(markup, home+"/maintenance/edit.php", name)
		return w.url() + "/index.php?title=" + name
	}
}

func dokuWiki(t *testing.T) publisher {
	w := newRealWiki(t)
	for _, part := range strings.Fields("attic cache index locks log media media_attic media_meta meta pages tmp") {
		w.write("data/"+part+"/_keep", "")
	}
	w.serve("-t", "/usr/share/dokuwiki", "-d", "auto_prepend_file="+w.write("first.php", `<?php define('DOKU_CONF', __DIR__ . '/');`))
	return func(name, markup, settings string) string {
		w.write("local.php", `<?php $conf['savedir'] = __DIR__ . '/data'; $conf['useacl'] = 0; $conf['updatecheck'] = 0; `+settings)
		w.write("data/pages/"+name+".txt", markup)
		return w.url() + "/doku.php?id=" + name
	}
}

func TestWikisShowTheImageAndWhereAllowedTheLiveEmbed(t *testing.T) {
	t.Parallel()
	s := serve(t)
	documented := string(must(os.ReadFile("../docs/embedding.md")))
	for name, c := range map[string]struct {
		start                func(*testing.T) publisher
		forImages, forFrames string
	}{
		"mediawiki": {mediaWiki, "$wgAllowExternalImagesFrom = ['SERVER/'];", "$wgRawHtml = true;"},
		"dokuwiki":  {dokuWiki, "", "$conf['htmlok'] = 1;"},
	} {
		t.Run(name, func(t *testing.T) {
			if !strings.Contains(documented, c.forImages) || !strings.Contains(documented, c.forFrames) {
				t.Error("the docs give other settings")
			}
			d := s.save(readCase("ten.csv"), "name=Tom's+[[best]]+model")
			route := "/d/" + d.ID
			dialog := parse(s.get(route + "/share?threshold=0.6&where=label%3D0%7C1&latest=true"))
			snippet := func(name string) string { return dialog.Find("#share-" + name).Text() }
			publish, b, frame := c.start(t), newTab(t, "favicon", "apple-touch-icon"), "<html>"+snippet("iframe")+"</html>"
			b.open(publish("still", snippet(name)+"\n\n"+frame, strings.Replace(c.forImages, "SERVER", s.url, 1)))
			image := fmt.Sprintf(`a[href^=%q] img`, s.url+route)
			b.until(`find(%q)?.naturalWidth > 300 && !find("iframe")`, image)
			b.until(`document.documentElement.scrollWidth <= innerWidth`)
			b.click(image)
			b.wantMetrics("tp", "3", "fp", "1")

			live := publish("live", frame, c.forFrames)
			b.open(live).enterFrame()
			b.waitFor(".canvas svg")
			b.drag(handle, scoresArea, 0.75, 0.5)
			b.wantMetrics("tp", "2", "fp", "1")

			retrained := "label,score\n" + strings.Repeat("1,0.9\n", 7) + strings.Repeat("0,0.1\n", 5)
			if _, stderr, exit := d.push(writeFile(t, "retrained.csv", retrained)); exit != 0 {
				t.Fatal(stderr)
			}
			b.open(live).enterFrame()
			b.wantMetrics("tp", "7", "fp", "0")
			b.waitFor("body >> Version 2, the latest")
		})
	}
}
