/** Inside every page: some phones open one file at a time, and would not reach a style sheet. */
export const STYLE = `
:root{color-scheme:light dark;--paper:#faf5ec;--card:#fff;--ink:#2b2018;--soft:#6b5b4d;--line:#e4d8c6;--accent:#9c3d14}
@media(prefers-color-scheme:dark){:root{--paper:#1b1612;--card:#27201a;--ink:#f2e9dc;--soft:#b8a794;--line:#40352b;--accent:#f0a56b}}
*{box-sizing:border-box}
body{margin:0;background:var(--paper);color:var(--ink);font:1rem/1.55 system-ui,sans-serif;overflow-wrap:anywhere}
h1,h2,h3,.name{font-family:Georgia,serif;line-height:1.2}
h1{font-size:clamp(1.6rem,5vw,2.4rem);margin:0 0 .4rem}
a{color:var(--accent)}
img,video{max-width:100%}
header{background:#33231a;border-bottom:5px solid #d98a2b}
header>div,main,footer{max-width:72rem;margin:auto;padding:1rem}
header>div{display:flex;flex-wrap:wrap;gap:.4rem 2rem;align-items:center;justify-content:space-between}
header a{color:#f7ecdc;text-decoration:none}
.name{font-size:1.5rem;font-weight:700}
header nav{display:flex;flex-wrap:wrap;gap:.15rem;margin:0 -.6rem}
header nav a{padding:.5rem .6rem;border-radius:.5rem}
header nav a:hover,header nav [aria-current]{background:#ffffff26}
main{padding-top:1.6rem;min-height:70vh}
main.narrow{max-width:50rem}
footer,.soft,figcaption,dt{color:var(--soft)}
footer{font-size:.85rem;border-top:1px solid var(--line);margin-top:2rem}
p.soft{margin:0 0 1rem}
.chips{display:flex;flex-wrap:wrap;gap:.45rem;margin:1rem 0;padding:0;list-style:none}
.chips a,.pager a{display:block;padding:.4rem .85rem;border:1px solid var(--line);border-radius:2rem;background:var(--card);text-decoration:none}
.chips small{color:var(--soft)}
.cards{display:grid;grid-template-columns:repeat(auto-fill,minmax(min(max(9.5rem,21%),46%),1fr));gap:clamp(.7rem,2vw,1.2rem);margin:1.3rem 0;padding:0;list-style:none}
.cards a{display:block;height:100%;overflow:hidden;border:1px solid var(--line);border-radius:.7rem;background:var(--card);color:inherit;text-decoration:none}
.cards a:hover{border-color:var(--accent)}
.cover{display:flex;width:100%;aspect-ratio:4/3;object-fit:cover;align-items:center;justify-content:center;background:#6d6259}
.cover svg{width:30%;fill:none;stroke:#fff7ea;stroke-width:1.4;stroke-linecap:round;stroke-linejoin:round}
.audio{background:#b5651d}.video{background:#2f5d62}.artigo{background:#5a6b2f}.imagem{background:#8a4a3b}
.cards strong{display:-webkit-box;-webkit-box-orient:vertical;-webkit-line-clamp:3;overflow:hidden;margin:.6rem .7rem .15rem;line-height:1.3}
.cards small{display:block;margin:0 .7rem .7rem}
.private{color:var(--accent);font-weight:700}
.pager{display:flex;gap:1rem;align-items:center;justify-content:center}
figure{margin:1.3rem 0}
figure img,figure video{display:block;width:100%;max-height:80vh;object-fit:contain;border-radius:.5rem;background:var(--line)}
audio,video{width:100%}
figcaption{margin-top:.4rem;font-size:.9rem}
figcaption span{display:block;color:var(--ink);font-size:1rem}
.file,dl{padding:.9rem 1rem;border:1px solid var(--line);border-radius:.7rem;background:var(--card)}
.lines{white-space:pre-wrap}
.text{font:1.15rem/1.65 Georgia,serif}
.text h1{font-size:1.5em;margin-top:1.2em}
.text img{border-radius:.5rem}
.text pre,.text table{display:block;overflow-x:auto}
.text table{border-collapse:collapse;overflow-wrap:normal}
[data-note]{display:flex;gap:.5em;align-items:baseline;font-size:.85em}
[data-note]::before{content:'[' attr(data-note) ']';flex:none}
td,th{padding:.3rem .6rem;border:1px solid var(--line)}
blockquote{margin:1em 0;padding-left:1em;border-left:4px solid #d98a2b;color:var(--soft)}
dl{display:grid;grid-template-columns:fit-content(40%) 1fr;gap:.35rem 1.2rem}
dd{margin:0}
.credits{padding:0;list-style:none}
.credits li{padding:.6rem 0;border-bottom:1px solid var(--line)}
.credits small{display:block}
@media(max-width:40rem){header>div{padding-bottom:.5rem}header nav{font-size:.875rem;gap:0;margin:0 -.5rem}header nav a{padding:.5rem}
main{padding-top:1.1rem}.chips:has(+.cards){flex-wrap:nowrap;overflow-x:auto;white-space:nowrap}}
`.replaceAll('\n', '');
