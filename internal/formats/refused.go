package formats

import (
	"github.com/roclab/roclab/internal/i18n"
	"github.com/roclab/roclab/internal/problem"
)

const acceptedFormats = "Save it as CSV, XLSX, Parquet or JSON Lines."

// refusal is a kind of file that people send, and roclab does not read.
type refusal struct {
	advice problem.Definition
	magics []string
}

func refuse(advice i18n.Phrase, magics ...string) refusal {
	return refusal{problem.Define(problem.Unreadable, advice), magics}
}

var pickle = refuse("This is a Python pickle or a PyTorch file. Opening one can run code, so roclab never does. "+
	`In Python, write the table with df.to_parquet("scores.parquet"), or the arrays with numpy.savez.`,
	"\x80\x02", "\x80\x03", "\x80\x04\x95", "\x80\x05\x95")

var refusals = []refusal{
	pickle,
	refuse("This is an old Excel .xls file, or a workbook with a password. "+
		"In Excel, remove any password, choose File > Save As, and pick Excel Workbook (.xlsx) or CSV UTF-8.", "\xd0\xcf\x11\xe0"),
	refuse("This is an SPSS file. In SPSS, choose File > Export > CSV Data.", "$FL2", "$FL3"),
	refuse("This is a Stata file. In Stata, run: export delimited using scores.csv",
		"<stata_dta>", "\x71\x02\x01\x00", "\x72\x02\x01\x00", "\x73\x02\x01\x00"),
	refuse(`This is a SAS file. In SAS, run: proc export data=mydata outfile="scores.csv" dbms=csv; run;`,
		"\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\xc2\xea\x81\x60", "HEADER RECORD***"),
	refuse(`This is an R data file. In R, load it and run: write.csv(d, "scores.csv", row.names = FALSE)`,
		"RDX2\n", "RDX3\n", "RDA2\n", "RDA3\n", "X\n\x00\x00\x00"),
	refuse("This is a Feather file of the first version. "+acceptedFormats, "FEA1"),
	refuse("This is an HDF5 file. "+acceptedFormats, "\x89HDF"),
	refuse("This is a PNG picture, not a table of scores. Export the scores themselves as CSV.", "\x89PNG"),
	refuse("This is a JPEG picture, not a table of scores. Export the scores themselves as CSV.", "\xff\xd8\xff"),
	refuse("This is a PDF document. Export the table behind it as CSV.", "%PDF"),
	refuse("This is a 7-Zip or RAR archive. Unpack it, and send the table inside.", "7z\xbc\xaf", "Rar!\x1a"),
	refuse("This is a SQLite database. Export a query's result as CSV.", "SQLite format"),
	refuse("This is a rich text document. Save it as plain text or CSV.", "{\\rtf"),
}
