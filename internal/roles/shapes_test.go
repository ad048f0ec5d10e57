package roles_test

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/roclab/roclab/internal/enginetest"
	"github.com/roclab/roclab/internal/intake"
	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/internal/problem"
	"github.com/roclab/roclab/internal/query"
	"github.com/roclab/roclab/internal/report"
)

var kinds = []string{"bus", "car", "van"}

// facts has the cells that a synthetic file can be made of, for one case with two classes and three kinds.
func facts(row int, random *rand.Rand) map[string]any {
	y, kind, offset := random.IntN(2), random.IntN(3), 3*random.NormFloat64()
	logit, weaker := 3*float64(y)-1.5+1.5*random.NormFloat64(), float64(y)-0.5+random.NormFloat64()
	p, q, sample := 1/(1+math.Exp(-logit)), 1/(1+math.Exp(-weaker)), 1+random.IntN(9)
	predicted, words := int(p+0.5), []string{"ham", "spam"}
	f := map[string]any{
		"row": row, "id": fmt.Sprint("c", row), "y": y, "yes": []string{"No", "Yes"}[y], "word": words[y], "kind": kinds[kind], "kind#": kind,
		"p": p, "1-p": 1 - p, "q": q, "q-logit": weaker, "logit": logit, "z0": offset, "z1": offset + logit, "sure": max(p, 1-p),
		"pred": predicted, "pred-yes": []string{"No", "Yes"}[predicted], "pred-word": words[predicted], "right": predicted == y,
		"pred-hf": fmt.Sprint("LABEL_", predicted),
		"error":   math.Abs(float64(y) - p), "age": 20 + random.IntN(60), "paid": 100 * random.ExpFloat64(), "stars": 1 + 3*y + random.IntN(2),
		"w": sample, "1/w": 1 / float64(sample), "source": []string{"audit", "user"}[random.IntN(2)], "fold": fmt.Sprint("Fold", row%5+1),
		"city": []string{"Oslo", "Rome", "Lima", "Pune"}[random.IntN(4)], "masked": []int{y, y, y, -100}[row%4], "q-word": words[int(q+0.5)],
	}
	for model, skill := range map[string]float64{"a": 2.5, "b": 1} {
		own := rand.New(rand.NewPCG(uint64(row), uint64(skill)))
		logits, sum := []float64{own.NormFloat64(), own.NormFloat64(), own.NormFloat64()}, 0.0
		logits[kind] += skill
		for _, x := range logits {
			sum += math.Exp(x)
		}
		for class, x := range logits {
			f[fmt.Sprint(model, "z", class)], f[fmt.Sprint(model, "p", class)] = x+offset, math.Exp(x)/sum
		}
		best := slices.Index(logits, slices.Max(logits))
		f[model+"-next"] = kinds[(best+1)%3]
		f[model], f[model+"#"], f[model+"-sure"] = kinds[best], best, math.Exp(logits[best])/sum
	}
	return f
}

// fileOf writes columns that are given as heading=fact.
func fileOf(columns []string) string {
	var file strings.Builder
	line := func(cell func(heading, fact string) any) {
		var cells []string
		for _, c := range columns {
			heading, fact, _ := strings.Cut(c, "=")
			cells = append(cells, fmt.Sprint(cell(heading, fact)))
		}
		file.WriteString(strings.Join(cells, ",") + "\n")
	}
	line(func(heading, _ string) any { return heading })
	random := rand.New(rand.NewPCG(3, 4))
	for row := range 400 {
		f := facts(row, random)
		line(func(_, fact string) any { return f[fact] })
	}
	return file.String()
}

// readingOf says how a file is read with no flags, or gives the code of its question.
func readingOf(t *testing.T, file string) string {
	upload, err := intake.Read(t.Context(), strings.NewReader(file), intake.OptionsOf(param.Parse(query.Read("task=auto"), param.Saving)))
	if err != nil {
		return string(problem.From(err).Code)
	}
	d, err := upload.Dataset(t.Context())
	if err != nil {
		return string(problem.From(err).Code)
	}
	names := d.ModelNames()
	if rivals := d.Chosen.RivalNames(); rivals != nil {
		names = rivals
	} else if d.Predictions != nil {
		names = []string{cmp.Or(d.Header.Name(d.Chosen.Verdict), "scores")}
	}
	reading := fmt.Sprintf("%s[%s] %s", d.Label, cmp.Or(strings.Join(d.ClassNames, " "), d.Positive), strings.Join(names, " "))
	if verdict := d.Models[0].Verdict; verdict != nil {
		reading += ", in " + verdict.Column
	}
	if d.HasSoftmax {
		reading += ", softmax"
	}
	if d.IsClustered() {
		reading += ", by " + d.Cluster.Column
	}
	return reading
}

// The headings are as each tool writes them. The rows are synthetic.
func TestWhatToolsWriteIsReadWithNoFlags(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ from, columns, want string }{
		{"Trainer", "label_ids=y predictions_0=z0 predictions_1=z1", "label_ids[1] predictions_1, softmax"},
		{"Trainer, with ignored rows", "labels=masked logits_0=z0 logits_1=z1", "labels[1] logits_1, softmax"},
		{"Trainer, many classes", "label_ids=kind# logits_0=az0 logits_1=az1 logits_2=az2", "label_ids[0 1 2] scores, softmax"},
		{"datasets, with names", "label=kind# label_text=kind logit_0=az0 logit_1=az1 logit_2=az2", "label_text[bus car van] scores, softmax"},
		{"a fraud log", "amount=stars is_fraud=y new_model=p old_model=q", "is_fraud[1] new_model old_model"},
		{"Keras", "y_true=y y_pred=p", "y_true[1] y_pred"},
		{"Lightning", "batch_idx=row target=y logit=logit pred=pred", "target[1] logit"},
		{"Lightning, logits and probabilities", "target=kind# logit_0=az0 logit_1=az1 logit_2=az2 prob_0=ap0 prob_1=ap1 prob_2=ap2",
			"target[0 1 2] scores"},
		{"AutoGluon", "class=y 0=1-p 1=p", "class[1] 1"},
		{"AutoGluon, many classes", "class=kind bus=ap0 car=ap1 van=ap2", "class[bus car van] scores"},
		{"PyCaret, with raw scores", "age=age Purchase=y prediction_label=pred prediction_score_0=1-p prediction_score_1=p",
			"Purchase[1] prediction_score_1"},
		{"PyCaret", "age=age Purchase=y prediction_label=pred prediction_score=sure", "Purchase[1] prediction_score, in prediction_label"},
		{"PyCaret 2", "age=age Purchase=y Label=pred Score=sure", "choose_label"},
		{"a pipeline", "true_label=y label=pred-hf score=sure", "true_label[1] score, in label"},
		{"Keras, from a folder", "file=id label=y pr=p class=pred", "label[1] pr"},
		{"Keras, many classes", "img=id label=kind# c0=ap0 c1=ap1 c2=ap2", "label[0 1 2] scores"},
		{"Lightning, with its loss", "id=id y=y yhat=p loss=error", "y[1] yhat"},
		{"outputs and their argmax", "label=y output0=z0 output1=z1 pred=pred", "label[1] output1, softmax"},
		{"what is said about a score", "label=y prob=p confidence=sure prob_std=1/w", "label[1] prob"},
		{"PyCaret, many classes", "age=age class=kind prediction_label=a prediction_score=a-sure", "class[bus car van] prediction_label"},
		{"H2O", "predict=pred p0=1-p p1=p response=y", "response[1] p1"},
		{"caret", "pred=pred-yes obs=yes No=1-p Yes=p rowIndex=row mtry=w Resample=fold", "obs[Yes] Yes"},
		{"tidymodels", ".pred_class=pred-yes .pred_No=1-p .pred_Yes=p .row=row churn=yes", "churn[Yes] .pred_Yes"},
		{"tidymodels, many classes", ".pred_class=a .pred_bus=ap0 .pred_car=ap1 .pred_van=ap2 truth=kind", "truth[bus car van] scores"},
		{"a language model", "answer=yes logprob_no=z0 logprob_yes=z1", "answer[Yes] logprob_yes, softmax"},

		{"twins", "true_id=y true_name=word pred_id=pred pred_name=pred-word prob=p", "true_name[spam] prob"},
		{"twins, the name named better", "true_label=word label=y prob=p", "true_label[spam] prob"},
		{"twins, and only verdicts", "true_id=y true_name=word pred_id=pred pred_name=pred-word", "true_name[spam] pred_name"},
		{"twins, and numbered logits", "label=y label_name=word logit_0=z0 logit_1=z1", "label_name[spam] logit_1, softmax"},
		{"twins of many classes", "true_id=kind# true_name=kind pred_id=a# pred_name=a", "true_name[bus car van] pred_name"},
		{"a score that names a class", "actual=word spam_probability=p", "actual[spam] spam_probability"},
		{"a score that denies one", "actual=word not_spam_probability=1-p", "choose_positive"},
		{"a verdict beside features", "stars=stars age=age actual=y predicted=pred", "actual[1] predicted"},
		{"a verdict beside its score", "actual=y predicted=pred xgb=p age=age", "actual[1] xgb"},
		{"how the rows were sampled", "label_source=source is_fraud=y score=p label_prob=1/w", "is_fraud[1] score"},
		{"weights beside a bare probability", "y=y xgb=p weight=w", "y[1] xgb"},
		{"measurements", "sick=y crp=logit ratio=q age=age", "sick[1] crp ratio age"},
		{"whether it was right, as the label", "correct=right confidence=sure", "correct[true] confidence"},
		{"numbered rivals", "label=y score_0=logit score_1=q-logit", "label[1] score_0 score_1"},
		{"rival verdicts of two classes", "truth=word forest=pred-word tree=q-word", "choose_positive"},
		{"rival verdicts of yes or no", "gold=yes judge=pred-yes", "gold[Yes] judge"},
		{"a second guess", "label=kind top1_pred=a top2_pred=a-next", "label[bus car van] top1_pred"},
		{"a prediction that names its truth", "species=kind species_code=kind# predicted_species=a", "species[bus car van] predicted_species"},
		{"no name for the truth", "type=kind forest=a tree=b", "choose_label"},
		{"a logit beside its probability", "label=y logit=logit prob=p", "label[1] prob"},
		{"two logits beside their probabilities", "label=y logit_0=z0 logit_1=z1 prob_0=1-p prob_1=p", "label[1] prob_1"},
		{"logits under the classes' numbers", "label=kind# 0=az0 1=az1 2=az2", "label[0 1 2] scores, softmax"},
		{"rival verdicts", "forest=a tree=b truth=kind", "truth[bus car van] forest tree"},
		{"rival verdicts, in codes", "y_true=kind# forest=a# tree=b#", "y_true[0 1 2] forest tree"},
		{"rival sets of scores", "truth=kind rf_bus=ap0 rf_car=ap1 rf_van=ap2 knn_bus=bp0 knn_car=bp1 knn_van=bp2",
			"truth[bus car van] rf knn"},
	} {
		file := fileOf(strings.Fields(c.columns))
		if got := readingOf(t, file); got != c.want {
			t.Errorf("%s: got %q, want %q", c.from, got, c.want)
		}
	}
}

func TestModelsAndClustersAreFoundByHowValuesRepeat(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		heading, want string
		cases         int
		row           func(block, own int) string
	}{
		{"candidate,case_id", "y[1] m0 m1 m2", 100, func(block, own int) string { return fmt.Sprintf("m%d,%d", block, own) }},
		{"candidate,case_id", "y[1] m0 m1 m2", 30_000, func(block, own int) string { return fmt.Sprintf("m%d,c%d", block, own) }},
		{"visit,case_id", "y[1] score, by case_id", 100, func(block, own int) string { return fmt.Sprintf("v%d,%d", block, own) }},
		{"city,case_id", "y[1] score", 100, func(block, own int) string { return fmt.Sprintf("m%d,%d", block, 100*block+own) }},
		{"crop,base_pid", "y[1] score, by base_pid", 100, func(block, own int) string { return fmt.Sprintf("%d,%d", block, own) }},
		{"crop,slide", "y[1] score, by slide", 100, func(block, own int) string { return fmt.Sprintf("%d,s%d", block, own) }},
		{"crop,age", "y[1] score", 100, func(block, own int) string { return fmt.Sprintf("%d,%d", block, (own+block*block)%60) }},
	} {
		var file strings.Builder
		random := rand.New(rand.NewPCG(1, 1))
		file.WriteString(c.heading + ",y,score\n")
		for block := range 3 {
			for own := range c.cases {
				fmt.Fprintf(&file, "%s,%d,%.4f\n", c.row(block, own), own*own%7%2, random.Float64())
			}
		}
		if got := readingOf(t, file.String()); got != c.want {
			t.Errorf("%s of %d: got %q, want %q", c.heading, c.cases, got, c.want)
		}
	}
}

// lastDigits depend on the order in which the classes are added up.
var lastDigits = regexp.MustCompile(`(\.\d{9})\d+`)

func numbersOf(t *testing.T, columns []string) string {
	r := enginetest.Evaluate(t, fileOf(columns), "", "task=auto")
	if many := r.MultiClass; many != nil {
		numbers, _ := report.Marshal([]any{r.Rows, many.Figures, many.Macro, many.Intervals})
		return lastDigits.ReplaceAllString(string(numbers), "$1")
	}
	var numbers []string
	for _, m := range r.Models {
		own, _ := report.Marshal([]any{m.Rows, m.AUC, m.AUCInterval, m.Brier, m.Point})
		numbers = append(numbers, string(own))
	}
	slices.Sort(numbers)
	return strings.Join(numbers, "\n")
}

func TestTwinsDerivedColumnsFeaturesAndOrderChangeNoNumber(t *testing.T) {
	t.Parallel()
	const features = " age=age paid=paid city=city"
	random := rand.New(rand.NewPCG(7, 8))
	for plain, others := range map[string]string{
		"label=y score=p":                          "logit=logit label_name=word pred=pred pred_name=pred-word error=error" + features,
		"sick=y xgb=p":                             "status=word correct=right abs_error=error" + features,
		"actual=y predicted=pred":                  "actual_name=word correct=right stars=stars" + features,
		"label=y logit_0=z0 logit_1=z1":            "label_text=word correct=right label_source=source" + features,
		"y_true=y prob_old=q prob_new=p":           "true_name=word correct=right" + features,
		"label=kind# pred=a#":                      "label_name=kind pred_name=a" + features,
		"truth=kind p_bus=ap0 p_car=ap1 p_van=ap2": "truth_id=kind# pred=a" + features,
	} {
		want := numbersOf(t, strings.Fields(plain))
		for range 25 {
			columns := strings.Fields(plain)
			for other := range strings.FieldsSeq(others) {
				if random.IntN(2) == 0 {
					columns = append(columns, other)
				}
			}
			random.Shuffle(len(columns), func(i, j int) { columns[i], columns[j] = columns[j], columns[i] })
			t.Run(strings.Join(columns, ","), func(t *testing.T) {
				if got := numbersOf(t, columns); got != want {
					t.Errorf("got %.200s\nwant %.200s", got, want)
				}
			})
		}
	}
}

func TestTwinsThatPartFurtherDownAreAQuestion(t *testing.T) {
	t.Parallel()
	agreeing := "label,target,score\n" + strings.Repeat("1,yes,0.75\n0,no,0.25\n", 60_000)
	if got := readingOf(t, agreeing); got != "label[1] score" {
		t.Error(got)
	}
	if got := readingOf(t, agreeing+"1,no,0.5\n"); got != "choose_label" {
		t.Error(got)
	}
}

func TestAModelTakesNoThresholdFromAnothersPredictions(t *testing.T) {
	t.Parallel()
	for _, heading := range []string{"label,raw_prob,tuned_prob,tuned_pred", "label,prob_a,prob_b,pred"} {
		file := heading + "\n"
		for i := range 100 {
			p := (float64(i) + 0.5) / 100
			file += fmt.Sprintf("%d,%v,%v,%d\n", i*i%3, p*p, p, int(p+0.5))
		}
		for _, m := range enginetest.Evaluate(t, file, "", "").Models {
			if *m.Point.Threshold != 0.5 {
				t.Errorf("%s: %s is cut at %v", heading, m.Name, *m.Point.Threshold)
			}
		}
	}
}
