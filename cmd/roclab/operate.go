package main

import (
	"context"
	"fmt"
	"os"
	"path"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/roclab/roclab/internal/number"
	"github.com/roclab/roclab/internal/store"
)

type backupCommand struct {
	File string `arg:"" help:"The SQLite file to create. To restore, serve it with --db."`
	databaseFlag
}

func (c *backupCommand) Run(ctx context.Context) error {
	return c.withExisting(ctx, store.Options{ReadOnly: true}, func(s *store.Store) error {
		if err := s.Backup(ctx, c.File); err != nil {
			return err
		}
		fmt.Println("Backed up to", c.File)
		return nil
	})
}

type datasetsCommand struct {
	List   listCommand   `cmd:"" help:"List the saved datasets."`
	Delete deleteCommand `cmd:"" help:"Delete saved datasets, without their tokens."`
}

type listCommand struct{ databaseFlag }

func (c *listCommand) Run(ctx context.Context) error {
	return c.withExisting(ctx, store.Options{ReadOnly: true}, func(s *store.Store) error {
		entries, err := s.List(ctx)
		if err != nil {
			return err
		}
		table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
		fmt.Fprintln(table, "ID\tSAVED (UTC)\tROWS\tSIZE\tNAME")
		for _, e := range entries {
			fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", e.ID, e.Created.Format(time.DateTime), number.Count(e.Rows), number.Bytes(e.Size), e.Name)
		}
		return table.Flush()
	})
}

type deleteCommand struct {
	IDs []string `arg:"" name:"id" help:"A dataset's id, or its link."`
	databaseFlag
}

func (c *deleteCommand) Run(ctx context.Context) error {
	return c.withExisting(ctx, store.Options{}, func(s *store.Store) error {
		for _, link := range c.IDs {
			link, _, _ = strings.Cut(link, "?")
			id := path.Base(link)
			if err := s.DeleteAsOperator(ctx, id); err != nil {
				return fmt.Errorf("%s: %w", id, err)
			}
			fmt.Println("Deleted", id)
		}
		return nil
	})
}
