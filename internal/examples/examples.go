// Package examples names the datasets that ship with roclab, and the questions that they open on.
// The package samples has their rows.
package examples

import "github.com/roclab/roclab/internal/i18n"

// The samples' ids.
const (
	Tumours      = "sample-tumours"
	Fraud        = "sample-fraud"
	EarlierFraud = "sample-fraud-2025"
	TenCases     = "sample-ten-cases"
	Crossing     = "sample-crossing"
	Tickets      = "sample-tickets"
	Coins        = "sample-coins"
	Clinic       = "sample-clinic"
	Alerts       = "sample-alerts"
	Judge        = "sample-judge"
	Cohort       = "sample-cohort"
)

// The names under which they are downloaded.
const (
	TumoursFile = "tumours.csv"
	FraudFile   = "fraud.csv"
	TicketsFile = "tickets.csv"
	ClinicFile  = "clinic.csv"
	AlertsFile  = "alerts.csv"
	JudgeFile   = "judge.csv"
	CohortFile  = "cohort.csv"
)

// Example is a sample, opened on a question.
type Example struct {
	ID string
	// Query is the view that answers the question.
	Query           string
	Question, About i18n.Message
	// File is the name under which it can be downloaded, if it can.
	File string
	// Baseline is a sample to compare it with, if there is one.
	Baseline string
}

// All lists those that show what roclab can do.
var All = []Example{
	{
		ID: Fraud, Query: "where=split%3Dtest&best=budget&target=150&tab=cut", File: FraudFile, Baseline: EarlierFraud,
		Question: i18n.Phrase("If only 150 payments can be reviewed, how much of the fraud is caught?").With(),
		About:    i18n.Phrase("20,000 synthetic card payments, with ids, dates, countries and amounts to filter by.").With(),
	},
	{
		ID: Tumours, Query: "tab=models", File: TumoursFile,
		Question: i18n.Phrase("Is the full model really better than the simple ones, or just lucky?").With(),
		About:    i18n.Phrase("569 real diagnoses of breast tumours, scored by three models.").With(),
	},
	{
		ID: Tickets, Query: "best=min_precision&target=0.9", File: TicketsFile,
		Question: i18n.Phrase("Which teams does the router mix up, and when should it leave a ticket to a person?").With(),
		About:    i18n.Phrase("3,000 synthetic support tickets, each for one of six teams.").With(),
	},
	{
		ID: Clinic, Query: "lower=Platelets&tab=models", File: ClinicFile,
		Question: i18n.Phrase("Which marker finds sepsis best, and what goes in the paper?").With(),
		About:    i18n.Phrase("320 synthetic patients, with three markers that have gaps, and a risk model.").With(),
	},
	{
		ID: Crossing, Query: "partial_fpr=0.1&tab=models",
		Question: i18n.Phrase("Two models have nearly the same AUC. Which is better when false alarms are dear?").With(),
		About:    i18n.Phrase("2,000 synthetic cases, and two ROC curves that cross.").With(),
	},
	{
		ID: Alerts, Query: "tab=summary", File: AlertsFile,
		Question: i18n.Phrase("If mostly the alerts get checked, how much fraud is really caught?").With(),
		About:    i18n.Phrase("30,000 synthetic payments. Every alert was reviewed, and 2% of the rest.").With(),
	},
	{
		ID: Judge, Query: "slice=system&tab=slices&rate=flagged", File: JudgeFile,
		Question: i18n.Phrase("An LLM judge passes two systems alike. Do they really pass as often?").With(),
		About:    i18n.Phrase("5,000 synthetic answers with a judge’s score, and a label for about 300.").With(),
	},
	{
		ID: Cohort, Query: "time=years&horizon=5&threshold=0.3&tab=summary", File: CohortFile,
		Question: i18n.Phrase("Are the five-year risks right, when many patients left before five years?").With(),
		About:    i18n.Phrase("3,000 synthetic patients, each with a risk, a length of follow-up, and how that ended.").With(),
	},
}

// Route returns the link that opens the example.
func (e Example) Route() string { return "/d/" + e.ID + "?" + e.Query }

// Find returns the example that is made from a dataset, if any.
func Find(id string) *Example {
	for i := range All {
		if All[i].ID == id {
			return &All[i]
		}
	}
	return nil
}
