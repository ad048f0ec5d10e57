package web

import (
	"io"
	"net/http"
	"time"
)

// withDeadlines cuts off a client that stalls, however long a steady one takes:
// each bit of progress earns it the same patience again.
func withDeadlines(patience time.Duration, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		connection := http.NewResponseController(w)
		if r.ContentLength != 0 {
			body := &pacedBody{ReadCloser: r.Body, connection: connection, patience: patience}
			body.renew()
			r = r.WithContext(r.Context()) // a copy, since the server still needs its own body
			r.Body = body
		}
		next.ServeHTTP(&pacedWriter{w, connection, patience}, r)
		if body, paced := r.Body.(*pacedBody); paced && !body.ended {
			body.linger()
		}
	})
}

type pacedBody struct {
	io.ReadCloser
	connection *http.ResponseController
	patience   time.Duration
	unrewarded int
	waited     time.Duration
	ended      bool
}

func (b *pacedBody) renew() {
	_ = b.connection.SetReadDeadline(time.Now().Add(b.patience - b.waited)) // fails only without a real connection
}

// linger sends an early reply, and then takes what the client still sends. Some read
// nothing until they have sent it all, and would see only a broken connection.
func (b *pacedBody) linger() {
	const patience, most = 2 * time.Second, 4 << 30
	b.patience, b.waited = min(b.patience, patience), 0
	if b.connection.Flush() == nil {
		_, _ = io.CopyN(io.Discard, b, most) // the reply has gone, whatever happens now
	}
}

// Read counts only the time spent waiting for the client, not our own work.
func (b *pacedBody) Read(p []byte) (int, error) {
	const progress = 1024 // bytes; a byte now and then is a stall too
	if !b.ended {
		b.renew()
	}
	started := time.Now()
	n, err := b.ReadCloser.Read(p)
	b.waited, b.unrewarded, b.ended = b.waited+time.Since(started), b.unrewarded+n, b.ended || err != nil
	if b.unrewarded >= progress {
		b.waited, b.unrewarded = 0, 0
	}
	return n, err
}

type pacedWriter struct {
	http.ResponseWriter
	connection *http.ResponseController
	patience   time.Duration
}

func (w *pacedWriter) Write(p []byte) (written int, err error) {
	const piece = 64 << 10
	for err == nil && written < len(p) {
		_ = w.connection.SetWriteDeadline(time.Now().Add(w.patience)) // fails only without a real connection
		var n int
		n, err = w.ResponseWriter.Write(p[written:min(len(p), written+piece)])
		written += n
	}
	return written, err
}

// Unwrap lets http.ResponseController reach the connection.
func (w *pacedWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }
