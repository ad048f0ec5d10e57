package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"fmt"
	"io"
	"os"
	"sync"
	"time"
)

// disk looks after a SQLite store's files. A deletion only marks pages as free, which takes little room. Their data is gone,
// and their space is back, once they have been vacuumed and the write-ahead log has been emptied. That cannot be done
// during a read, and waiting for one would hold up every save, so it is tried again each second.
//
// A nil disk does nothing. All but close are for the store's one writer.
type disk struct {
	path string
	// impatient waits for no lock. It keeps changed pages in memory, so those that a vacuum drops never take room in the log.
	impatient *sql.DB
	stop      context.CancelFunc
	watching  sync.WaitGroup
}

// reserveBytes is set aside in a file, to be given up when a full disk has no room to record a deletion.
const reserveBytes = 2 << 20

func reservePath(database string) string { return database + "-reserve" }

// watchDisk also sees to what another process or a crash has left.
func watchDisk(path string, writer chan struct{}) (*disk, error) {
	impatient, err := connectSQLite(path, "_pragma=busy_timeout(0)&_pragma=cache_spill(0)&"+safeWrites, Options{})
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	d := &disk{path: path, impatient: impatient.db, stop: stop}
	d.tidy(ctx)
	d.watching.Go(func() {
		for tick := time.Tick(time.Second); ; {
			select {
			case <-ctx.Done():
				return
			case <-tick:
			}
			if log, err := os.Stat(path + "-wal"); err != nil || log.Size() == 0 {
				continue
			}
			select {
			case writer <- struct{}{}:
				d.tidy(ctx)
				<-writer
			default:
			}
		}
	})
	return d, nil
}

// tidy gives free pages back to the disk. Each step takes as much room in the log as it then frees, so the first is small.
func (d *disk) tidy(ctx context.Context) {
	const firstPages, mostPages, allPages = 16, 1024, 0
	if d == nil {
		return
	}
	defer d.fillReserve()
	if _, err := d.emptyLog(ctx); sqliteEngine.isFull(err) {
		// The log has more pages than the database can grow by. Those of a dataset that was taken back need not be copied.
		_ = d.withReserve(func() error { return d.vacuum(ctx, allPages) }) // if that fails, so does the next step
	}
	for pages := firstPages; ; pages = min(2*pages, mostPages) {
		if isEmpty, _ := d.emptyLog(ctx); !isEmpty {
			return
		}
		var free int
		if d.impatient.QueryRowContext(ctx, `PRAGMA freelist_count`).Scan(&free) != nil || free == 0 {
			return
		}
		if d.withReserve(func() error { return d.vacuum(ctx, pages) }) != nil {
			return
		}
	}
}

func (d *disk) vacuum(ctx context.Context, pages int) error {
	_, err := d.impatient.ExecContext(ctx, fmt.Sprintf(`PRAGMA incremental_vacuum(%d)`, pages))
	return err
}

// emptyLog copies the write-ahead log into the database. A reader may keep it from finishing, which is no error.
func (d *disk) emptyLog(ctx context.Context) (isEmpty bool, err error) {
	if d == nil {
		return true, nil
	}
	var isBusy bool
	err = d.impatient.QueryRowContext(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`).Scan(&isBusy, new(int), new(int))
	return err == nil && !isBusy, err
}

// withReserve makes a small change, with the reserve's room if the disk has no other.
func (d *disk) withReserve(change func() error) error {
	err := change()
	if d == nil || !sqliteEngine.isFull(err) {
		return err
	}
	_ = os.Remove(reservePath(d.path)) // if there is none, the change fails again
	defer d.fillReserve()
	return change()
}

// fillReserve takes as much of the reserve as there is room for. Random bytes take room on a disk that compresses, too.
func (d *disk) fillReserve() {
	file, err := os.OpenFile(reservePath(d.path), os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return
	}
	defer file.Close()
	if size, err := file.Seek(0, io.SeekEnd); err == nil {
		_, _ = io.CopyN(file, rand.Reader, reserveBytes-size) // the next tidying takes the rest
	}
}

func (d *disk) close() error {
	if d == nil {
		return nil
	}
	d.stop()
	d.watching.Wait()
	return d.impatient.Close()
}
