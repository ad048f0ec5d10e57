package samples

import (
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/static"
)

// Example is a sample, opened on a question.
type Example struct {
	ID string
	// Query is the view that answers the question.
	Query           string
	Question, About i18n.Message
	// File is the name under which it can be downloaded, if it can.
	File string
	CSV  func() string
	// Baseline is a sample to compare it with, if there is one.
	Baseline string
}

// Examples lists those that show what roclab can do.
var Examples = []Example{
	{
		ID: Fraud, Query: "where=split%3Dtest&best=budget&target=150&axis=logit&tab=cut", File: fraudFile, CSV: FraudCSV, Baseline: EarlierFraud,
		Question: i18n.Phrase("If only 150 payments can be reviewed, how much of the fraud is caught?").With(),
		About:    i18n.Phrase("20,000 synthetic card payments, with ids, dates, countries and amounts to filter by.").With(),
	},
	{
		ID: Tumours, Query: "tab=models", File: tumoursFile, CSV: func() string { return static.TumoursCSV },
		Question: i18n.Phrase("Is the full model really better than the simple ones, or just lucky?").With(),
		About:    i18n.Phrase("569 real diagnoses of breast tumours, scored by three models.").With(),
	},
	{
		ID: Tickets, Query: "threshold=0.6", File: ticketsFile, CSV: TicketsCSV,
		Question: i18n.Phrase("Which teams does the router mix up, and when should it leave a ticket to a person?").With(),
		About:    i18n.Phrase("3,000 synthetic support tickets, each for one of six teams.").With(),
	},
	{
		ID: Clinic, Query: "lower=Platelets&axis=log&tab=models", File: clinicFile, CSV: ClinicCSV,
		Question: i18n.Phrase("Which marker finds sepsis best, and what goes in the paper?").With(),
		About:    i18n.Phrase("320 synthetic patients, with three markers that have gaps, and a risk model.").With(),
	},
	{
		ID: Crossing, Query: "partial_fpr=0.1&tab=models",
		Question: i18n.Phrase("Two models have nearly the same AUC. Which is better when false alarms are dear?").With(),
		About:    i18n.Phrase("2,000 synthetic cases, and two ROC curves that cross.").With(),
	},
}

// Route returns the link that opens the example.
func (e Example) Route() string { return "/d/" + e.ID + "?" + e.Query }

// FindExample returns the example that is made from a dataset, if any.
func FindExample(id string) *Example {
	for i := range Examples {
		if Examples[i].ID == id {
			return &Examples[i]
		}
	}
	return nil
}
