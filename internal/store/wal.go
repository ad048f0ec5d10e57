package store

import (
	"context"
	"os"
	"sync"
	"time"
)

// writeAheadLog empties SQLite's log, which holds deleted data as well as space. That cannot be
// done during a read, and waiting for one would hold up every save, so it is tried again.
type writeAheadLog struct {
	impatient *Store
	stop      context.CancelFunc
	watching  sync.WaitGroup
}

// watchLog also sees to what another process or a crash has left.
func watchLog(path string, writer chan struct{}) (*writeAheadLog, error) {
	impatient, err := connectSQLite(path, "_pragma=busy_timeout(0)&_pragma=synchronous(FULL)", Options{})
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	l := &writeAheadLog{impatient: impatient, stop: stop}
	l.watching.Go(func() {
		for tick := time.Tick(time.Second); ; {
			select {
			case <-ctx.Done():
				return
			case <-tick:
			}
			if file, err := os.Stat(path + "-wal"); err == nil && file.Size() > 0 {
				select {
				case writer <- struct{}{}:
					l.empty(ctx)
					<-writer
				default:
				}
			}
		}
	})
	return l, nil
}

// empty does nothing for a nil log.
func (l *writeAheadLog) empty(ctx context.Context) {
	if l != nil {
		_, _ = l.impatient.db.ExecContext(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`) // it is tried again
	}
}

func (l *writeAheadLog) close() error {
	if l == nil {
		return nil
	}
	l.stop()
	l.watching.Wait()
	return l.impatient.Close()
}
