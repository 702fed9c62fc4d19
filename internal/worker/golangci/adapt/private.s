// This empty file lets private.go declare a function without a body.
