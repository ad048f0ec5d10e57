//go:build linux

package e2e

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// Each benchmark here takes its own samples, so run them with -benchtime 1x.

func benchFile(b *testing.B, rows int) string {
	return fileWithIDs(b, "unique", rows, func(i int) string { return strconv.Itoa(i) + "," })
}

// fileWithIDs starts each row with what id gives, which is a cell and its comma, or nothing.
func fileWithIDs(b *testing.B, name string, rows int, id func(i int) string) string {
	path := filepath.Join(filepath.Dir(binary), fmt.Sprint(name, rows, ".csv"))
	if _, err := os.Stat(path); err == nil {
		return path
	}
	file := must(os.Create(path))
	out, random := bufio.NewWriter(file), rand.New(rand.NewPCG(7, 7))
	if id(0) != "" {
		fmt.Fprint(out, "id,")
	}
	fmt.Fprintln(out, "label,score")
	for i := range rows {
		label := random.IntN(10) / 9
		fmt.Fprintf(out, "%s%d,%v\n", id(i), label, 1/(1+math.Exp(1-1.5*float64(label)-random.NormFloat64())))
	}
	check(b, cmp.Or(out.Flush(), file.Sync(), file.Close()))
	return path
}

func percentile(samples []float64, share float64) float64 {
	return slices.Sorted(slices.Values(samples))[int(share*float64(len(samples)-1))]
}

func millisecondsSince(start time.Time) float64 { return time.Since(start).Seconds() * 1000 }

type measured struct{ seconds, peakMiB, auc float64 }

func runMeasured(b *testing.B, command ...string) (out string, m measured) {
	// A child's own rusage would start from this process's peak, so GNU time measures.
	peak := filepath.Join(b.TempDir(), "peak")
	process, start := exec.Command("time", append([]string{"-f", "%M", "-o", peak}, command...)...), time.Now()
	process.Stderr = os.Stderr
	printed, err := process.Output()
	check(b, err)
	m.seconds = time.Since(start).Seconds()
	m.peakMiB = decode[float64](string(must(os.ReadFile(peak)))) / 1024
	return string(printed), m
}

func runEval(b *testing.B, path string, flags ...string) measured {
	out, m := runMeasured(b, append([]string{binary, "eval", "--json", path}, flags...)...)
	m.auc = decode[struct{ Models []struct{ AUC float64 } }](out).Models[0].AUC
	return m
}

// takeTurns runs the contenders in turn, so that a noisy moment hurts all alike.
func takeTurns(b *testing.B, rounds int, contenders map[string]func() measured) {
	seconds, peaks := map[string][]float64{}, map[string]float64{}
	for range rounds {
		for name, run := range contenders {
			m := run()
			seconds[name], peaks[name] = append(seconds[name], m.seconds), max(peaks[name], m.peakMiB)
		}
	}
	for name := range contenders {
		b.ReportMetric(percentile(seconds[name], 0.5), name+"-s")
		b.ReportMetric(peaks[name], name+"-MiB")
	}
}

func BenchmarkClusters(b *testing.B) {
	const rows, clusters = 10_000_000, 1_000_000
	files := map[string]string{
		"none":     fileWithIDs(b, "none", rows, func(int) string { return "" }),
		"unique":   benchFile(b, rows),
		"clusters": fileWithIDs(b, "clusters", rows, func(i int) string { return fmt.Sprintf("%d,", i*7919%clusters) }),
		"text":     fileWithIDs(b, "text", rows, func(i int) string { return fmt.Sprintf("U%07d,", i*7919%clusters) }),
	}
	contenders := map[string]func() measured{}
	for name, path := range files {
		contenders[name] = func() measured { return runEval(b, path) }
	}
	takeTurns(b, 5, contenders)
	s := serve(b, "--cache-memory", "2GiB")
	newDragger(s, s.saveFile(files["clusters"]), "tab=certainty").measure(b, "drag")
}

func BenchmarkPromise(b *testing.B) {
	path, contenders := benchFile(b, 10_000_000), map[string]func() measured{}
	for aim, target := range map[string]string{"min_recall": "0.9", "max_fpr": "0.05", "min_precision": "0.8"} {
		contenders[aim] = func() measured { return runEval(b, path, "--best", aim, "--target", target) }
		contenders[aim+"-sure"] = func() measured { return runEval(b, path, "--best", aim, "--target", target, "--sure", "0.95") }
	}
	takeTurns(b, 5, contenders)
}

func BenchmarkEval(b *testing.B) {
	small, large := benchFile(b, 1_000_000), benchFile(b, 10_000_000)
	takeTurns(b, 9, map[string]func() measured{
		"1M": func() measured { return runEval(b, small) }, "10M": func() measured { return runEval(b, large) },
	})
}

var python = cmp.Or(os.Getenv("PYTHON"), "python3")

// agreeing runs a peer that prints its seconds and its AUC.
func agreeing(b *testing.B, want float64, command ...string) func() measured {
	return func() measured {
		out, m := runMeasured(b, command...)
		must(fmt.Sscan(out, &m.seconds, &m.auc))
		if math.Abs(m.auc-want) > 1e-9 {
			b.Errorf("%v gives AUC %v, and roclab %v", command, m.auc, want)
		}
		return m
	}
}

func BenchmarkClasses(b *testing.B) {
	folder := b.TempDir()
	runMeasured(b, python, "peers/classes.py", "make", folder)
	ten, thousand, truth := filepath.Join(folder, "ten.csv"), filepath.Join(folder, "thousand.npy"), filepath.Join(folder, "truth.npy")
	ours := func(arguments ...string) func() measured {
		return func() measured {
			out, m := runMeasured(b, append([]string{binary, "eval", "--json", "--task", "multiclass"}, arguments...)...)
			m.auc = decode[struct {
				Multiclass struct{ Macro struct{ AUC float64 } }
			}](out).Multiclass.Macro.AUC
			return m
		}
	}
	ofTen, ofThousand := ours(ten), ours(thousand, "--truth", truth, "--on", "row")
	takeTurns(b, 3, map[string]func() measured{
		"10-roclab": ofTen, "10-sklearn": agreeing(b, ofTen().auc, python, "peers/classes.py", ten),
		"1000-roclab": ofThousand, "1000-sklearn": agreeing(b, ofThousand().auc, python, "peers/classes.py", thousand, truth),
	})
}

func BenchmarkPeers(b *testing.B) {
	path := benchFile(b, 10_000_000)
	want := runEval(b, path).auc
	peer := func(command ...string) func() measured { return agreeing(b, want, append(command, path)...) }
	takeTurns(b, 5, map[string]func() measured{
		"roclab": func() measured { return runEval(b, path) },
		"numpy":  peer(python, "peers/peers.py", "numpy"), "sklearn": peer(python, "peers/peers.py", "sklearn"),
	})
	takeTurns(b, 1, map[string]func() measured{"pROC": peer("Rscript", "peers/proc.R")})
}

// BenchmarkFindings sets the whole of roclab eval, with its summary, beside the time that Polars takes only to read the file.
func BenchmarkFindings(b *testing.B) {
	path := filepath.Join(b.TempDir(), "payments.csv")
	runMeasured(b, python, "peers/payments.py", path, "1000000")
	var ours, theirs []float64
	for range 9 {
		printed, _ := runMeasured(b, python, "peers/payments.py", path)
		_, eval := runMeasured(b, binary, "eval", path)
		ours, theirs = append(ours, eval.seconds), append(theirs, decode[float64](printed))
	}
	b.ReportMetric(percentile(ours, 0.5), "roclab-s")
	b.ReportMetric(percentile(theirs, 0.5), "polars-s")
	b.ReportMetric(percentile(ours, 0.5)/percentile(theirs, 0.5), "ratio")
}

// BenchmarkPython sets the package's call beside roclab eval on a file of the same rows, and scikit-learn.
func BenchmarkPython(b *testing.B) {
	folder := b.TempDir()
	check(b, os.CopyFS(filepath.Join(folder, "roclab"), os.DirFS("../cmd/python/roclab")))
	check(b, os.Symlink(binary, filepath.Join(folder, "roclab", "roclab")))
	printed, _ := runMeasured(b, python, "peers/arrays.py", folder)
	seconds := decode[map[string]float64](printed)
	for job, took := range seconds {
		b.ReportMetric(took, job+"-s")
	}
	b.ReportMetric(max(seconds["arrays"], seconds["pandas"], seconds["polars"])/min(seconds["eval-csv"], seconds["eval-arrow"]), "ratio")
}

// BenchmarkFormats takes the best of three runs of roclab and of the quickest peer, in turn.
func BenchmarkFormats(b *testing.B) {
	folder := b.TempDir()
	runMeasured(b, python, "peers/files.py", folder)
	runMeasured(b, "sync")
	for _, file := range must(os.ReadDir(folder)) {
		b.Run(file.Name(), func(b *testing.B) {
			path, tool := filepath.Join(folder, file.Name()), "numpy"
			if filepath.Ext(path) == ".xlsx" {
				tool = "sklearn"
			}
			ours, theirs := runEval(b, path), math.Inf(1)
			peer := agreeing(b, ours.auc, python, "peers/peers.py", tool, path)
			ours.seconds = math.Inf(1)
			for range 3 {
				ours.seconds, theirs = min(ours.seconds, runEval(b, path).seconds), min(theirs, peer().seconds)
			}
			b.ReportMetric(ours.seconds, "roclab-s")
			b.ReportMetric(theirs, "peer-s")
			b.ReportMetric(theirs/ours.seconds, "ratio")
			b.ReportMetric(ours.peakMiB, "MiB")
		})
	}
}

// dragger asks for what a browser asks for during a drag. It is lighter than
// http.Client, since it shares the server's cores.
type dragger struct {
	connection net.Conn
	replies    *bufio.Reader
	id, state  string
}

func newDragger(s *server, id, state string) *dragger {
	connection := must(net.Dial("tcp", strings.TrimPrefix(s.url, "http://")))
	s.t.Cleanup(func() { connection.Close() })
	return &dragger{connection, bufio.NewReaderSize(connection, 32<<10), id, url.QueryEscape(state)}
}

func (d *dragger) drag(threshold float64) bool {
	_, err := fmt.Fprintf(d.connection, "GET /live/d/%s/moved?_state=%s&threshold=%v HTTP/1.1\r\nHost: bench\r\nAccept-Encoding: gzip\r\n\r\n",
		d.id, d.state, threshold)
	if err != nil {
		return false
	}
	response, err := http.ReadResponse(d.replies, nil)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	_, err = io.Copy(io.Discard, response.Body)
	return err == nil && response.StatusCode == http.StatusOK
}

func (s *server) saveFile(path string) string {
	id := s.save(string(must(os.ReadFile(path))), "").ID
	s.reader().get("/d/"+id).want(s.t, 200) // as those who drag will, who have no key
	return id
}

func BenchmarkDrag(b *testing.B) {
	s := serve(b)
	for name, rows := range map[string]int{"1k": 1000, "10M": 10_000_000} {
		newDragger(s, s.saveFile(benchFile(b, rows)), "").measure(b, name)
	}
}

func (d *dragger) measure(b *testing.B, name string) {
	took := make([]float64, 10_000)
	for i := range took {
		start := time.Now()
		if !d.drag(rand.Float64()) { // which no cache has seen
			b.Fatal("a drag failed")
		}
		took[i] = millisecondsSince(start)
	}
	b.ReportMetric(percentile(took, 0.5), name+"-p50-ms")
	b.ReportMetric(percentile(took, 0.99), name+"-p99-ms")
}

// hall has clients drag 20 times a second for ten seconds. As on the page, a request stands for
// all the moves made while the last was under way. Each move's wait counts from when it was made.
func hall(b *testing.B, s *server, id string, clients int, ownLinks bool) {
	const interval, each = 50 * time.Millisecond, 200
	took := make([]float64, clients*each)
	var failures atomic.Int64
	var all sync.WaitGroup
	start := time.Now().Add(time.Second)
	for c := range clients {
		state := ""
		if ownLinks {
			state = fmt.Sprint("beta=", 1+float64(c)/100)
		}
		d := newDragger(s, id, state)
		all.Go(func() {
			due := func(i int) time.Time {
				return start.Add(time.Duration(i)*interval + interval*time.Duration(c)/time.Duration(clients))
			}
			for i := 0; i < each; {
				time.Sleep(time.Until(due(i)))
				sent := time.Now()
				if !d.drag(float64(rand.IntN(1000)) / 1000) { // as a pointer lands on them
					failures.Add(1)
				}
				for ; i < each && !due(i).After(sent); i++ {
					took[c*each+i] = millisecondsSince(due(i))
				}
			}
		})
	}
	all.Wait()
	b.ReportMetric(percentile(took, 0.5), "p50-ms")
	b.ReportMetric(percentile(took, 0.99), "p99-ms")
	b.ReportMetric(float64(failures.Load()), "errors")
}

func BenchmarkHall(b *testing.B) {
	s := serve(b)
	id := s.saveFile(benchFile(b, 10_000_000))
	b.Run("300 clients", func(b *testing.B) { hall(b, s, id, 300, false) })
	b.Run("300 clients on 300 links", func(b *testing.B) { hall(b, s, id, 300, true) })
	b.Run("300 clients on the demo", func(b *testing.B) { hall(b, serve(b), "demo", 300, false) })
	b.Run("30 clients beside 4 uploaders", func(b *testing.B) {
		file := string(must(os.ReadFile(benchFile(b, 1_000_000))))
		var done atomic.Bool
		var uploaders sync.WaitGroup
		for range 4 {
			uploaders.Go(func() {
				for !done.Load() {
					s.call("POST", "/api/v1/evaluate", file)
				}
			})
		}
		hall(b, s, id, 30, false)
		done.Store(true)
		uploaders.Wait()
	})
}

// tableFile writes synthetic payments, with columns to filter by.
func tableFile(rows int) string {
	var file strings.Builder
	random, start := rand.New(rand.NewPCG(7, 7)), time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	file.WriteString("id,day,country,amount,label,score\n")
	for i := range rows {
		label := random.IntN(10) / 9
		fmt.Fprintf(&file, "P%d,%s,C%d,%.2f,%d,%v\n", i, start.AddDate(0, 0, random.IntN(365)).Format(time.DateOnly), random.IntN(30),
			math.Exp(4+random.NormFloat64()), label, 1/(1+math.Exp(1-1.5*float64(label)-random.NormFloat64())))
	}
	return file.String()
}

// BenchmarkFilter asks for the page under filters that it has not seen, each of which
// leaves nearly all of a million rows, and then drags with and without one.
func BenchmarkFilter(b *testing.B) {
	s := serve(b)
	id := s.save(tableFile(1_000_000), "keep=*").ID
	var took []float64
	for i := range 30 {
		for _, where := range []string{"country!=C%d", "amount>0.%02d", "day>=2026-01-%02d"} {
			start := time.Now()
			s.get("/live/d/"+id+"?where="+url.QueryEscape(fmt.Sprintf(where, i+1))).want(b, 200, "1,000,000")
			took = append(took, millisecondsSince(start))
		}
	}
	b.ReportMetric(percentile(took, 0.5), "new-p50-ms")
	b.ReportMetric(percentile(took, 0.95), "new-p95-ms")
	b.ReportMetric(percentile(took, 1), "new-max-ms")
	for name, state := range map[string]string{"plain": "", "filtered": "where=amount>20&where=country!=C1", "best": "best=mcc"} {
		s.get("/d/"+id+"?"+state).want(b, 200)
		newDragger(s, id, s.sealed(id, state)).measure(b, name)
	}
}

// wideFile writes synthetic payments with 20 columns: an id, a label, a score, two dates, five
// numbers, and ten categories of 2 to 100 values. One pair of those hides a weak spot.
func wideFile(rows int) string {
	var file strings.Builder
	random, start := rand.New(rand.NewPCG(7, 7)), time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	file.WriteString("id,day,opened,amount,n1,n2,n3,n4,c2,c3,c4,c5,c8,c12,c20,c30,c50,c100,label,score\n")
	for i := range rows {
		fmt.Fprintf(&file, "P%d,%s,%s,%.2f,%d,%d,%.3f,%.4f,", i, start.AddDate(0, 0, random.IntN(365)).Format(time.DateOnly),
			start.Add(-time.Duration(random.IntN(1e8))*time.Second).Format(time.DateTime), math.Exp(4+random.NormFloat64()), random.IntN(10),
			18+random.IntN(70), random.NormFloat64(), 100*random.ExpFloat64())
		label, signal := random.IntN(10)/9, 0.5
		for _, values := range []int{2, 3, 4, 5, 8, 12, 20, 30, 50, 100} {
			value := random.IntN(values)
			fmt.Fprintf(&file, "v%d,", value)
			if value > 0 && (values == 3 || values == 30) {
				signal = 1.5
			}
		}
		fmt.Fprintf(&file, "%d,%v\n", label, 1/(1+math.Exp(1-signal*float64(label)-random.NormFloat64())))
	}
	return file.String()
}

// BenchmarkInquiry times each tool on a million rows. Every round has a new filter, which leaves nearly
// all rows, so that no result is cached. The first is after a restart, and so loads its columns too.
func BenchmarkInquiry(b *testing.B) {
	s := serve(b)
	id := s.save(wideFile(1_000_000), "label=label&score=score&keep=*").ID
	api := "/api/v1/datasets/" + id
	for _, tool := range []struct{ name, route, says string }{
		{"slices", "/live/d/" + id + "?tab=slices&slice=c30&slice=day&slice=amount", "Largest gap"},
		{"cases", api + "/cases?cell=fp&offset=5000", `"c100"`}, {"cases-tn", api + "/cases?cell=tn&offset=500000", `"c100"`},
		{"summary", "/live/d/" + id + "/summary?", "c3 is v0 and c30 is v0"},
		{"weak-spots", api + "/weak-spots?", "c3 is v0 and c30 is v0"},
	} {
		s.kill()
		s.start()
		var opened, took []float64
		for i := range 10 {
			view := fmt.Sprint("&where=c100!%3Dv", i)
			start := time.Now()
			s.get("/d/"+id+"?"+view).want(b, 200, `data-finding="quality"`)
			opened = append(opened, millisecondsSince(start))
			start = time.Now()
			s.get(tool.route+view).want(b, 200, tool.says)
			took = append(took, millisecondsSince(start))
		}
		b.ReportMetric(opened[0], "page-first-ms")
		b.ReportMetric(percentile(opened[1:], 0.5), "page-p50-ms")
		b.ReportMetric(took[0], tool.name+"-first-ms")
		b.ReportMetric(percentile(took[1:], 0.5), tool.name+"-p50-ms")
		b.ReportMetric(percentile(took[1:], 1), tool.name+"-max-ms")
	}
	const state = "amount=amount&slice=c30&slice=day&slice=amount&tab="
	for name, id := range map[string]string{"1M": id, "10k": s.save(wideFile(10_000), "label=label&score=score&keep=*").ID} {
		for _, tab := range []string{"slices", "cases"} {
			s.get("/d/"+id+"?"+state+tab).want(b, 200)
			newDragger(s, id, s.sealed(id, state+tab)).measure(b, "drag-"+tab+"-"+name)
		}
	}
}

// BenchmarkSummaries has eight people ask at once for summaries of three million rows, each under filters of their own.
func BenchmarkSummaries(b *testing.B) {
	const people, each = 8, 4
	s := serve(b)
	id := s.save(wideFile(3_000_000), "label=label&score=score&keep=*").ID
	var asking sync.WaitGroup
	var failed atomic.Int64
	waits := make([]float64, people*each)
	for person := range people {
		asking.Go(func() {
			for i := person * each; i < (person+1)*each; i++ {
				start := time.Now()
				if reply := s.get(fmt.Sprint("/live/d/", id, "/summary?where=c100!%3Dv", i)); !strings.Contains(reply.body, "c3 is v0 and c30 is v0") {
					failed.Add(1)
				}
				waits[i] = time.Since(start).Seconds()
			}
		})
	}
	asking.Wait()
	b.ReportMetric(float64(failed.Load()), "failed")
	b.ReportMetric(percentile(waits, 0.5), "p50-s")
	b.ReportMetric(percentile(waits, 1), "max-s")
}

// capped starts a server that the kernel stops if it maps more than so many MiB for data.
func capped(b *testing.B, mebibytes int, flags ...string) *server {
	s := newServer(b, flags...)
	s.launcher = []string{"prlimit", fmt.Sprint("--data=", mebibytes<<20)}
	return s.start()
}

func (s *server) peakMiB() float64 {
	_, rest, _ := strings.Cut(string(must(os.ReadFile(fmt.Sprintf("/proc/%d/status", s.process.Process.Pid)))), "VmHWM:")
	return decode[float64](strings.Fields(rest)[0]) / 1024
}

func BenchmarkLimits(b *testing.B) {
	for _, c := range append(pastTheLimits(1024), oversize{"too many scores", swelling("label,score\n", "1,0.5\n0,0.25\n", 1000),
		"50,000,000 scores"}) {
		b.Run(c.name, func(b *testing.B) {
			s, start := capped(b, 1024), time.Now()
			s.call("POST", "/api/v1/datasets?label=label&score=score&keep=*", c.file).want(b, 413, c.says)
			b.ReportMetric(time.Since(start).Seconds(), "s")
			b.ReportMetric(s.peakMiB(), "MiB")
		})
	}
}

// BenchmarkTenfold does an analyst's whole job on ten million rows of 20 columns.
func BenchmarkTenfold(b *testing.B) {
	s, file := capped(b, 4096, "--max-upload", "2GiB", "--cache-memory", "2GiB"), wideFile(10_000_000)
	timed := func(name string, work func()) {
		start := time.Now()
		work()
		b.ReportMetric(time.Since(start).Seconds(), name+"-s")
	}
	var id string
	timed("upload", func() { id = s.save(file, "label=label&score=score&keep=*").ID })
	b.ReportMetric(s.peakMiB(), "upload-MiB")
	api := "/api/v1/datasets/" + id
	for round, view := range []string{"first", "again"} {
		for _, step := range [][3]string{
			{"filter", "/d/" + id + "?", "10,000,000"}, {"slices", "/live/d/" + id + "?tab=slices&slice=c30&slice=day&slice=amount", "Largest gap"},
			{"summary", "/live/d/" + id + "/summary?", "c3 is v0 and c30 is v0"},
			{"weak-spots", api + "/weak-spots?", "c3 is v0 and c30 is v0"}, {"cases", api + "/cases?cell=fp&offset=5000", `"c100"`},
		} {
			timed(step[0]+"-"+view, func() { s.get(fmt.Sprint(step[1], "&where=c100!%3Dv", round)).want(b, 200, step[2]) })
		}
	}
	b.ReportMetric(s.peakMiB(), "job-MiB")
}

// BenchmarkSaving takes about the most rows of 20 columns that eval reads.
func BenchmarkSaving(b *testing.B) {
	file := wideFile(7_000_000)
	s, path := serve(b, "--work-memory", "4GiB"), writeFile(b, "wide.csv", file)
	takeTurns(b, 3, map[string]func() measured{
		"eval": func() measured { return runEval(b, path, "--label", "label", "--score", "score", "--keep", "*") },
		"save": func() measured {
			start := time.Now()
			s.save(file, "label=label&score=score&keep=*")
			return measured{seconds: time.Since(start).Seconds()}
		},
	})
}

// BenchmarkCrowd drags on ten million rows while others ask for one new filter after another.
func BenchmarkCrowd(b *testing.B) {
	s := capped(b, 3072)
	id := s.save(tableFile(10_000_000), "keep=amount").ID
	api := "/api/v1/datasets/" + id
	b.Run("30 clients beside 16 that filter", func(b *testing.B) {
		s.reader().get("/d/"+id).want(b, 200)
		var done atomic.Bool
		var next, served atomic.Int64
		var filtering sync.WaitGroup
		for range 16 {
			filtering.Go(func() {
				for !done.Load() {
					if r := s.get(fmt.Sprint(api, "/report?where=amount%3E0.", next.Add(1))); r.status == http.StatusOK {
						served.Add(1)
					} else if r.status != http.StatusServiceUnavailable {
						b.Errorf("%d %s", r.status, r.body)
					}
				}
			})
		}
		hall(b, s, id, 30, false)
		done.Store(true)
		filtering.Wait()
		b.ReportMetric(float64(served.Load()), "filters-served")
		b.ReportMetric(float64(next.Load()-served.Load()), "told-to-wait")
		b.ReportMetric(s.peakMiB(), "MiB")
	})
}

// BenchmarkHistory opens a hundred versions of 100,000 rows, each time on a server that has just started.
func BenchmarkHistory(b *testing.B) {
	s, file := serve(b), string(must(os.ReadFile(benchFile(b, 100_000))))
	first := s.save(file, "")
	for range 99 {
		s.saveNext(first, file)
	}
	for name, route := range map[string]string{
		"api": "/api/v1/datasets/ID/history", "image": "/d/ID/chart/history.png", "new-view": "/api/v1/datasets/ID/history?threshold=0.37",
	} {
		s.kill()
		reader, start := s.start().reader(), time.Now()
		reader.get(strings.Replace(route, "ID", first.ID, 1)).want(b, 200)
		b.ReportMetric(millisecondsSince(start), name+"-ms")
	}
}

// BenchmarkCostlyLinks times requests whose cost could grow with the link, not with the data.
func BenchmarkCostlyLinks(b *testing.B) {
	var days, values, cutoffs, slicings strings.Builder
	days.WriteString("label")
	for i := range 32 {
		fmt.Fprintf(&days, ",day%d", i)
		fmt.Fprintf(&slicings, "&slice=day%d:day", i)
	}
	for i := range 16 {
		fmt.Fprintf(&days, ",score%d", i)
	}
	for row := range 20_000 {
		day := time.Date(2024, 1, 1+row%999, 0, 0, 0, 0, time.UTC).Format(",2006-01-02")
		fmt.Fprint(&days, "\n", rand.IntN(2), strings.Repeat(day, 32))
		for range 16 {
			fmt.Fprintf(&days, ",%.4f", rand.Float64())
		}
	}
	for i := range 3000 {
		fmt.Fprint(&values, "|", i)
	}
	for i := range 200 {
		fmt.Fprint(&cutoffs, "&cutoff=", float64(i)/200)
	}
	s := serve(b)
	daily, payments := s.save(days.String(), "keep=*"), s.save(tableFile(1_000_000), "keep=*")
	counted := s.save("label,score,n\n1,0.9,2000000\n1,0.2,500000\n0,0.9,400000\n0,0.2,2000000\n", "counts=n")
	three := strings.Join(strings.Split(slicings.String(), "&")[:4], "&")
	for _, c := range []struct {
		name, route string
		status      int
	}{
		{"3000-values", payments.report() + "?where=amount!%3D" + values.String()[1:], 200},
		{"200-cutoffs", "/d/" + daily.ID + "/chart/figure.png?dpi=600" + cutoffs.String(), 200},
		{"counted-bootstrap", counted.report() + "?best=youden&bootstrap=2000", 200},
		{"most-groups", daily.report() + "?" + three, 200},
		{"too-many-groups", daily.report() + "?" + slicings.String(), 413},
	} {
		s.kill()
		s.start()
		start := time.Now()
		s.get(c.route).want(b, c.status)
		b.ReportMetric(time.Since(start).Seconds(), c.name+"-s")
		b.ReportMetric(s.peakMiB(), c.name+"-MiB")
	}
}
