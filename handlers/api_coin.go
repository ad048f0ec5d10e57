package handlers

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/roclab/roclab/internal/param"
	"github.com/roclab/roclab/metrics/hypothesis"
)

// Coin serves the exact test of a coin.
func Coin(c echo.Context) error {
	q := parameters(c)
	asked := param.Parse(q, param.Coin).Coin
	tosses, heads, alpha, bias := asked.Tosses, asked.Heads, asked.Alpha, asked.Bias
	if err := q.Err(); err != nil {
		return err
	}
	test, err := hypothesis.AtLevel(tosses, alpha)
	if err != nil {
		return err
	}
	reply := map[string]any{
		"n": tosses, "k": heads, "alpha": alpha, "p1": bias,
		"p_value": test.PValue(heads), "reject": test.Rejects(heads), "lower": nil, "upper": nil,
		"type1": test.Type1(), "type2": test.Type2(bias), "power": test.Power(bias),
	}
	if lower, upper, ok := test.Critical(); ok {
		reply["lower"], reply["upper"] = lower, upper
	}
	return sendJSON(c, http.StatusOK, echo.MIMEApplicationJSON, reply)
}
