package handlers

import (
	"github.com/labstack/echo/v4"

	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/metrics/hypothesis"
)

// CoinTest is the exact test of a coin.
type CoinTest struct {
	Tosses int     `json:"n"`
	Heads  int     `json:"k"`
	Alpha  float64 `json:"alpha"`
	Bias   float64 `json:"p1"`
	PValue float64 `json:"p_value"`
	Reject bool    `json:"reject"`
	Lower  *int    `json:"lower" jsonschema:"nullable"`
	Upper  *int    `json:"upper" jsonschema:"nullable"`
	Type1  float64 `json:"type1"`
	Type2  float64 `json:"type2"`
	Power  float64 `json:"power"`
}

// Coin serves the exact test of a coin.
func Coin(c echo.Context) error {
	q := parameters(c)
	asked := param.Parse(q, param.Coin).Coin
	if err := q.Err(); err != nil {
		return err
	}
	test, err := hypothesis.AtLevel(asked.Tosses, asked.Alpha)
	if err != nil {
		return err
	}
	reply := CoinTest{
		Tosses: asked.Tosses,
		Heads:  asked.Heads,
		Alpha:  asked.Alpha,
		Bias:   asked.Bias,
		PValue: test.PValue(asked.Heads),
		Reject: test.Rejects(asked.Heads),
		Type1:  test.Type1(),
		Type2:  test.Type2(asked.Bias),
		Power:  test.Power(asked.Bias),
	}
	if lower, upper, ok := test.Critical(); ok {
		reply.Lower, reply.Upper = &lower, &upper
	}
	return sendOK(c, reply)
}
