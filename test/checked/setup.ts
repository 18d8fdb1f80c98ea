// Vitest runs this before every test file, but what it imports only once in a process.

import "./fences";
