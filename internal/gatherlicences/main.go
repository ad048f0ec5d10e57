// Command gatherlicences writes static/licences.txt: the licence of everything
// that the binary contains, on any system. Run it from the project's root.
package main

import (
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var licenceName = regexp.MustCompile(`(?i)^(?:[a-z-]*licen[cs]e|copying|notice)(?:[-_][\w-]+)?(?:\.txt|\.md)?$`)

func main() {
	if err := gather(); err != nil {
		log.Fatal(err)
	}
}

func gather() error {
	folders, err := linkedModules()
	if err != nil {
		return err
	}
	folders["Apache ECharts"], folders["Droid Sans Fallback"] = "static/third_party/echarts", "templates/images/third_party/droid"
	own, err := os.ReadFile("LICENSE")
	if err != nil {
		return err
	}
	var out strings.Builder
	fmt.Fprintf(&out, "roclab\n\n%s\nThe sample's diagnoses are from the Breast Cancer Wisconsin (Diagnostic) data by\n"+
		"Wolberg, Street and Mangasarian (UCI Machine Learning Repository), under CC BY 4.0.\n\n"+
		"Portions are copyright The FreeType Project (freetype.org), used under the\nFreeType License. Each Go module below is unmodified, "+
		"and its source is at its path.\n\n"+
		"The Go runtime and standard library are under the licence given below for\ngolang.org/x/text.\n", own)

	firstUse := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(folders)) {
		files, err := os.ReadDir(folders[name])
		if err != nil {
			return err
		}
		files = slices.DeleteFunc(files, func(f os.DirEntry) bool { return f.IsDir() || !licenceName.MatchString(f.Name()) })
		if len(files) == 0 {
			return fmt.Errorf("%s has no licence file", name)
		}
		for _, file := range files {
			content, err := os.ReadFile(filepath.Join(folders[name], file.Name()))
			if err != nil {
				return err
			}
			title, text := name+": "+file.Name(), strings.TrimSpace(strings.ReplaceAll(string(content), "\r", ""))
			if earlier, seen := firstUse[text]; seen {
				text = "The same text as " + earlier
			} else {
				firstUse[text] = title
			}
			fmt.Fprintf(&out, "\n%s\n%s\n\n%s\n", strings.Repeat("=", 78), title, text)
		}
	}
	return os.WriteFile("static/licences.txt", []byte(out.String()), 0o644)
}

// linkedModules returns the folder of each module in the binary, by its path.
func linkedModules() (map[string]string, error) {
	folders := map[string]string{}
	for _, system := range []string{"linux", "darwin", "windows"} {
		list := exec.Command("go", "list", "-deps", "-f", "{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}", "./cmd/roclab")
		list.Env, list.Stderr = append(os.Environ(), "GOOS="+system, "GOARCH=amd64", "CGO_ENABLED=0"), os.Stderr
		lines, err := list.Output()
		if err != nil {
			return nil, err
		}
		for line := range strings.Lines(string(lines)) {
			if path, folder, ok := strings.Cut(strings.TrimSpace(line), " "); ok {
				folders[path] = folder
			}
		}
	}
	return folders, nil
}
