package table

// Piece is some rows of a table in memory, for [Join].
type Piece struct {
	Table *Table
	// Positions names the column of Table that fills each joined one; 0 leaves it blank.
	Positions []int
	// Keep, unless nil, picks the rows.
	Keep func(row int) bool
}

// Join makes a table of these columns from some pieces, one below another. It also
// returns where each piece ends.
func Join(columns []Info, pieces ...Piece) (joined *Table, ends []int, err error) {
	const rowsAtOnce = 1 << 14
	specs, sources := make([]Spec, len(columns)), make([][]*Column, len(pieces))
	for p, piece := range pieces {
		sources[p] = make([]*Column, len(columns))
		for i, position := range piece.Positions {
			c := columns[i]
			specs[i].Info = Info{Name: c.Name, Written: c.Written, Position: c.Position, Unnamed: c.Unnamed, Doubt: c.Doubt}
			if c := piece.Table.HeldAt(position); c != nil {
				sources[p][i], specs[i].Floats = c, max(specs[i].Floats, c.floatType)
			}
		}
	}
	b := NewBuilder(specs)
	batch := b.NewBatch()
	for p, piece := range pieces {
		_, lines := piece.Table.Held()
		for row := 0; row < piece.Table.Rows && err == nil; row++ {
			if piece.Keep != nil && !piece.Keep(row) {
				continue
			}
			for i, c := range sources[p] {
				var cell Value
				if c != nil {
					cell = c.At(row)
				}
				batch.Vectors[i].Add(cell)
			}
			batch.EndRow(lines.Of(row))
			if batch.rows == rowsAtOnce {
				err = b.Take(batch, 0)
			}
		}
		ends = append(ends, b.rows+batch.rows)
	}
	if err == nil {
		err = b.Take(batch, 0)
	}
	if err != nil {
		return nil, nil, err
	}
	return b.Finish(), ends, nil
}
