//go:build postgres

package store

import "github.com/roclab/roclab/internal/pgtest"

func init() { engines["PostgreSQL"] = pgtest.New }
