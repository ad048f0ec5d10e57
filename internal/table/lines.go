package table

import "sort"

// Lines gives each row's line in its file. It holds only the rows whose line does
// not follow the one before: a row, then its line. With none, there are no lines.
type Lines []uint32

// Of returns a row's line, or 0 if the table has none.
func (l Lines) Of(row int) int {
	run := sort.Search(len(l)/2, func(run int) bool { return int(l[2*run]) > row }) - 1
	if run < 0 {
		return 0
	}
	return int(l[2*run+1]) + row - int(l[2*run])
}

// set gives the line of a row that comes after all those so far.
func (l *Lines) set(row, line int) {
	if n := len(*l); n == 0 || int((*l)[n-1])+row-int((*l)[n-2]) != line {
		*l = append(*l, uint32(row), uint32(line))
	}
}
