package marks

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func randomText(random *rand.Rand) []byte {
	const letters = "\x00,-\xac\xff\"a"
	text, kinds := make([]byte, random.IntN(5*Span)), 2+random.IntN(len(letters)-1)
	for i := range text {
		text[i] = letters[random.IntN(kinds)]
	}
	return text
}

func placesWhere(length int, holds func(i int) bool) (places []uint32) {
	for i := range length {
		if holds(i) {
			places = append(places, uint32(i))
		}
	}
	return places
}

func TestEveryPlaceIsFoundOnAnyProcessor(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 1))
	var sets []Set
	var places []uint32
	for range 3000 {
		text, b := randomText(random), []byte{0, ',', 0xac}[random.IntN(3)]
		sets = Find(sets, text, b)
		places = Places(places, sets)
		if want := placesWhere(len(text), func(i int) bool { return text[i] == b }); !slices.Equal(places, want) {
			t.Fatalf("%q in %q: got %v, want %v", b, text, places, want)
		}
		portable := make([]Set, len(text)/Span)
		findByWords(portable, text, b)
		if !slices.Equal(portable, sets[:len(portable)]) {
			t.Fatalf("%q in %q: by words %x, want %x", b, text, portable, sets)
		}
	}
}

func TestStretchesAndNeighboursCrossSpans(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(2, 2))
	for range 1000 {
		text := randomText(random)
		sets := Find(nil, text, ',')
		var within, before Set
		open := false
		for i, s := range sets {
			within = s.Between(within)
			for at := i * Span; at < min(len(text), (i+1)*Span); at++ {
				open = open != (text[at] == ',')
				if got := within>>(at%Span)&1 == 1; got != open {
					t.Fatalf("%q: place %d is between marks: %v", text, at, got)
				}
				if got := s.Next(before)>>(at%Span)&1 == 1; got != (at > 0 && text[at-1] == ',') {
					t.Fatalf("%q: place %d follows a mark: %v", text, at, got)
				}
			}
			before = s
		}
	}
}

func TestLeadingListsTheFirstMarksOfEvenGroups(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(3, 3))
	for range 5000 {
		few, size := 1+random.IntN(3), 4+random.IntN(9)
		var text []byte
		var stops, want []uint32
		even := true
		for range 1 + random.IntN(5) {
			length := size
			if random.IntN(5) == 0 {
				length = 1 + random.IntN(2*size)
			}
			for i := range length {
				text = append(text, make([]byte, random.IntN(2)*random.IntN(2*Span))...)
				if i < few || i == length-1 {
					want = append(want, uint32(len(text)))
				}
				text = append(text, ',')
			}
			stops, even = append(stops, uint32(len(text)-1)), even && length == size
		}
		if got, ok := Leading(nil, Find(nil, text, ','), stops, few, size); ok != even || ok && !slices.Equal(got, want) {
			t.Fatalf("%d of %d in %q: got %v and %v, want %v and %v", few, size, text, got, ok, want, even)
		}
	}
}
