// Command release writes wheels and archives to dist. Run it from the project's root.
// With -all it builds for every platform, and otherwise this platform's wheel alone.
package main

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"time"
)

const folder = "dist"

// platform has Go's names for a system and a processor, and the tags of its wheel.
type platform struct{ system, processor, tags string }

// The binary is static, so one serves glibc and musl. Go needs macOS 12.
var platforms = []platform{
	{"linux", "amd64", "manylinux2014_x86_64.manylinux_2_17_x86_64.musllinux_1_1_x86_64"},
	{"linux", "arm64", "manylinux2014_aarch64.manylinux_2_17_aarch64.musllinux_1_1_aarch64"},
	{"darwin", "amd64", "macosx_12_0_x86_64"},
	{"darwin", "arm64", "macosx_12_0_arm64"},
	{"windows", "amd64", "win_amd64"},
	{"windows", "arm64", "win_arm64"},
}

// release takes its time from its commit, so that building it twice gives the same bytes.
type release struct {
	version string
	time    time.Time
}

func main() {
	all := flag.Bool("all", false, "build wheels and archives for every platform")
	flag.Parse()
	if err := write(*all); err != nil {
		log.Fatal(err)
	}
}

func write(all bool) error {
	r := describe()
	if err := os.RemoveAll(folder); err != nil {
		return err
	}
	if err := os.Mkdir(folder, 0o777); err != nil {
		return err
	}
	var sums strings.Builder
	for _, p := range platforms {
		if !all && (p.system != runtime.GOOS || p.processor != runtime.GOARCH) {
			continue
		}
		binary, err := r.build(p)
		if err != nil {
			return err
		}
		packages := []func(platform, file) (file, error){r.wheel}
		if all {
			packages = append(packages, r.archive)
		}
		for _, pack := range packages {
			packed, err := pack(p, binary)
			if err != nil {
				return err
			}
			if err := os.WriteFile(filepath.Join(folder, packed.name), packed.content, 0o666); err != nil {
				return err
			}
			fmt.Println(filepath.Join(folder, packed.name))
			fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(packed.content), packed.name)
		}
	}
	if sums.Len() == 0 {
		return fmt.Errorf("there is no wheel for %s on %s", runtime.GOOS, runtime.GOARCH)
	}
	return os.WriteFile(filepath.Join(folder, "SHA256SUMS"), []byte(sums.String()), 0o666)
}

var versionTag = regexp.MustCompile(`^v(\d+\.\d+\.\d+)$`)

// describe gives a tag's version, or one from the commit that pip can put in order.
func describe() release {
	git := func(arguments ...string) string {
		out, _ := exec.Command("git", arguments...).Output() // a copy of the source has no history
		return strings.TrimSpace(string(out))
	}
	committed, err := time.Parse(time.RFC3339, git("log", "-1", "--format=%cI"))
	if err != nil {
		return release{"0.0.0", time.Now().UTC()}
	}
	committed = committed.UTC()
	name := git("describe", "--tags", "--dirty", "--always", "--match", "v[0-9]*")
	if tag := versionTag.FindStringSubmatch(name); tag != nil {
		return release{tag[1], committed}
	}
	last, isAfterTag := strings.CutPrefix(git("describe", "--tags", "--abbrev=0", "--match", "v[0-9]*"), "v")
	version := "0.0.0.dev"
	if isAfterTag {
		version = last + ".post"
	}
	version += committed.Format("20060102150405") + "+g" + git("rev-parse", "--short=7", "HEAD")
	if strings.HasSuffix(name, "-dirty") {
		version += ".dirty"
	}
	return release{version, committed}
}

func (r release) build(p platform) (file, error) {
	binary := file{name: "roclab", isProgram: true}
	if p.system == "windows" {
		binary.name += ".exe"
	}
	path := filepath.Join(folder, binary.name)
	defer os.Remove(path)
	stripAndStamp := "-s -w -X github.com/roclab/roclab/internal/version.released=" + r.version
	const withoutArrowsOwnJSON = "arrow_json_stdlib"
	build := exec.Command("go", "build", "-trimpath", "-tags", withoutArrowsOwnJSON, "-ldflags", stripAndStamp, "-o", path, "./cmd/roclab")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+p.system, "GOARCH="+p.processor), os.Stderr
	err := build.Run()
	if err == nil {
		binary.content, err = os.ReadFile(path)
	}
	return binary, err
}
