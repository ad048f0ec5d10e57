package catalog

import "context"

type reply []byte

func (r reply) Bytes() int64 { return int64(cap(r)) }

// Reply remembers a reply about a dataset, under a key that holds all else that it
// depends on. Drags land on short decimals, so a class that shares a link asks for the
// same few hundred replies. The caller must have opened the dataset, or a deleted one
// could be served.
func (c *Catalog) Reply(ctx context.Context, id, key string, draw func() ([]byte, error)) ([]byte, error) {
	return getOrLoad(ctx, c.replies, id+"/"+key, func() (reply, error) { return draw() })
}
