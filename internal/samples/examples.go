package samples

import (
	"github.com/roclab/roclab/internal/message"
	"github.com/roclab/roclab/static"
)

// Example is a sample, opened on a question.
type Example struct {
	ID string
	// Query is the view that answers the question.
	Query           string
	Question, About message.Message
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
		Question: message.Define("example.fraud", "If only 150 payments can be reviewed, how much of the fraud is caught?").With(),
		About:    message.Define("example.fraud.about", "20,000 synthetic card payments, with ids, dates, countries and amounts to filter by.").With(),
	},
	{
		ID: Tumours, Query: "tab=models", File: tumoursFile, CSV: func() string { return static.TumoursCSV },
		Question: message.Define("example.tumours", "Is the full model really better than the simple ones, or just lucky?").With(),
		About:    message.Define("example.tumours.about", "569 real diagnoses of breast tumours, scored by three models.").With(),
	},
	{
		ID: Tickets, Query: "threshold=0.6", File: ticketsFile, CSV: TicketsCSV,
		Question: message.Define("example.tickets", "Which teams does the router mix up, and when should it leave a ticket to a person?").With(),
		About:    message.Define("example.tickets.about", "3,000 synthetic support tickets, each for one of six teams.").With(),
	},
	{
		ID: Clinic, Query: "lower=Platelets&axis=log&tab=models", File: clinicFile, CSV: ClinicCSV,
		Question: message.Define("example.clinic", "Which marker finds sepsis best, and what goes in the paper?").With(),
		About:    message.Define("example.clinic.about", "320 synthetic patients, with three markers that have gaps, and a risk model.").With(),
	},
	{
		ID: Crossing, Query: "partial_fpr=0.1&tab=models",
		Question: message.Define("example.crossing", "Two models have nearly the same AUC. Which is better when false alarms are dear?").With(),
		About:    message.Define("example.crossing.about", "2,000 synthetic cases, and two ROC curves that cross.").With(),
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
