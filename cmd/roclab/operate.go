package main

import (
	"context"
	"errors"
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
	Public publicCommand `cmd:"" help:"Let anyone with a link filter and slice saved datasets, and so work out their rows."`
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
			id := idIn(link)
			if _, err := s.Delete(ctx, id, nil, false); err != nil {
				return fmt.Errorf("%s: %w", id, err)
			}
			fmt.Println("Deleted", id)
		}
		return nil
	})
}

func idIn(link string) string {
	link, _, _ = strings.Cut(link, "?")
	return path.Base(link)
}

type publicCommand struct {
	IDs  []string `arg:"" optional:"" name:"id" help:"A dataset's id, or its link. All its versions follow."`
	All  bool     `help:"Every dataset that is saved now."`
	Undo bool     `help:"Allow only the views that the owners have shared, as by default."`
	databaseFlag
}

func (c *publicCommand) Run(ctx context.Context) error {
	if c.All == (len(c.IDs) > 0) {
		return errors.New("give some ids, or --all")
	}
	return c.withExisting(ctx, store.Options{}, func(s *store.Store) error {
		if c.All {
			entries, err := s.List(ctx)
			if err != nil {
				return err
			}
			for _, e := range entries {
				c.IDs = append(c.IDs, e.ID)
			}
		}
		for _, link := range c.IDs {
			id := idIn(link)
			if err := s.SetPublic(ctx, id, nil, !c.Undo); err != nil {
				return fmt.Errorf("%s: %w", id, err)
			}
			fmt.Println(map[bool]string{false: "Public:", true: "Sealed:"}[c.Undo], id)
		}
		return nil
	})
}
