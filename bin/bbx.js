#!/usr/bin/env node
// An old Node must be able to read this file and the next, so they use no recent syntax.
const [major, minor] = process.versions.node.split('.').map(Number);
// Node 21 and the first releases of 22 lack what 20.19 was given later.
const needed = major <= 20 ? [20, 19] : [22, 3];

// Until bbx says otherwise, so that a run which never ends its work does not pass for a success.
process.exitCode = 1;
if (major > needed[0] || (major === needed[0] && minor >= needed[1]))
  import('../dist/app/process.js').then(({ runProcess }) => runProcess());
else import('./old-node.js').then(({ refuse }) => refuse(needed.join('.')));
