package adapt

import (
	"fmt"
	"go/token"
	"go/types"
	"io"
	"reflect"
	"strings"
	"sync"
)

// supplyInterfaces gives ruleguard the standard interfaces that gocritic's own rules name.
// It would otherwise type-check fmt, io and the runtime from source, which is half of a short run.
var supplyInterfaces = sync.OnceFunc(func() {
	for _, t := range []reflect.Type{
		reflect.TypeFor[fmt.Stringer](), reflect.TypeFor[io.Writer](), reflect.TypeFor[io.ByteWriter](), reflect.TypeFor[io.StringWriter](),
	} {
		method := t.Method(0) // each has one, over built-in types
		literal := "interface{" + method.Name + strings.TrimPrefix(method.Type.String(), "func") + "}"
		if value, err := types.Eval(token.NewFileSet(), nil, token.NoPos, literal); err == nil {
			ruleguardTypes[t.String()] = value.Type
		}
	}
})
