package marks

import "slices"

// Count returns the number of marks.
func Count(sets []Set) (n int) {
	for _, s := range sets {
		n += s.count()
	}
	return n
}

// Places lists where the marks are, in the room of an earlier result.
func Places(room []uint32, sets []Set) []uint32 {
	size, n := Count(sets)+4, 0
	places := slices.Grow(room[:0], size)[:size]
	for i, s := range sets {
		// Four are written whether or not there are four: a branch for each would be mispredicted.
		at, start := n, uint32(i*Span)
		for n += s.count(); s != 0; at += 4 {
			four := (*[4]uint32)(places[at : at+4])
			four[0], s = start+s.first(), s&(s-1)
			four[1], s = start+s.first(), s&(s-1)
			four[2], s = start+s.first(), s&(s-1)
			four[3], s = start+s.first(), s&(s-1)
		}
	}
	return places[:n]
}

// Leading is Places for groups of marks, each of which ends at a stop. It lists only a group's
// first few marks and its stop, and fails unless the group has this size, which must exceed few.
func Leading(room []uint32, sets []Set, stops []uint32, few, size int) (places []uint32, ok bool) {
	if Count(sets) != len(stops)*size {
		return room, false
	}
	places = slices.Grow(room[:0], len(stops)*(few+1))
	span, s := uint32(0), sets[0]
	for _, stop := range stops {
		for range few {
			for s == 0 {
				span++
				s = sets[span]
			}
			places, s = append(places, span*Span+s.first()), s&(s-1)
		}
		rest := 0
		for span < stop/Span {
			span++
			rest, s = rest+s.count(), sets[span]
		}
		after := s >> (stop % Span) >> 1 << 1 << (stop % Span)
		if span > stop/Span || few+rest+(s^after).count() != size {
			return places, false
		}
		places, s = append(places, stop), after
	}
	return places, true
}
