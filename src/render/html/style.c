#include "render/html/style.h"

#include "core/base/arena.h"

/* The series' colours are Okabe and Ito's, which colour-blind readers can tell apart. Faster and
 * slower are their blue and vermilion, and always have words beside them. */
// clang-format off
const char *const ilap_style_rules[] = {
    ":root{color-scheme:light dark;--paper:#f6f7f9;--card:#fff;--ink:#1b1f24;--dim:#59626e;--rule:#e1e4e9;"
        "--good:#0067a3;--bad:#b84a00;--caution:#8a6100;--level:#8a939f;--c0:#0072b2}",
    "@media(prefers-color-scheme:dark){:root{--paper:#0f1216;--card:#181c22;--ink:#e6e9ee;--dim:#9aa4b1;"
        "--rule:#2b313a;--good:#62b8ee;--bad:#ff9052;--caution:#e9c24a;--level:#7b8591;--c0:#3f9be0}}",
    "*{box-sizing:border-box}",
    "body{margin:0;background:var(--paper);color:var(--ink);font:15px/1.5 system-ui,sans-serif;"
        "font-variant-numeric:tabular-nums;overflow-wrap:anywhere}",
    "main{max-width:62rem;margin:auto;padding:1.5rem 1rem 3rem}",
    "h1{margin:0 0 .6rem;font-size:.95rem;font-weight:600;color:var(--dim)}",
    "h2{margin:0 0 .2rem;font-size:1.05rem}h3{margin:1.1rem 0 .3rem;font-size:.95rem}",
    "p{margin:.2rem 0}a{color:var(--good)}",
    "header,figure,section{margin:0 0 1rem;padding:1.1rem 1.3rem;background:var(--card);"
        "border:1px solid var(--rule);border-radius:10px}",
    "header p{font-size:1.05rem}header h1+p{font-size:1.4rem;line-height:1.35;margin-bottom:.5rem}",
    "figcaption{margin-bottom:.8rem}figcaption p,footer,.upright{font-size:.85rem}",
    ".bold,.good,.bad,.caution{font-weight:650}.dim,footer{color:var(--dim)}",
    ".good{color:var(--good)}.bad{color:var(--bad)}.caution{color:var(--caution)}",
    "summary{margin-top:.4rem;color:var(--good);cursor:pointer}details figure{padding:.8rem 0;border:0}",
    ".problems p{white-space:pre-wrap}",
    ".scroll{overflow-x:auto;margin:.5rem 0 .9rem;background:linear-gradient(90deg,#0000,var(--card) 50%) "
        "100%/3rem 100% no-repeat local,linear-gradient(90deg,#0000,#8887) 100%/1rem 100% no-repeat}",
    "table{border-collapse:collapse;font-size:.87rem}",
    "th,td{padding:.28rem 1rem .28rem 0;border-bottom:1px solid var(--rule);text-align:left;white-space:pre}",
    "th{color:var(--dim);font-weight:500}.right{text-align:right}",
    "pre{margin:.5rem 0 0;padding:.7rem .9rem;background:var(--paper);border-radius:6px;"
        "white-space:pre-wrap;font:.85rem/1.5 ui-monospace,monospace;user-select:all}",
    ".row{display:grid;grid-template:'label track words'/13rem minmax(0,1fr) 13rem;column-gap:1rem;"
        "align-items:center;font-size:.87rem}",
    ".label{grid-area:label;line-height:1.2}.words{grid-area:words;color:var(--dim);text-align:right}",
    ".track{grid-area:track;display:block;width:100%}svg{overflow:visible}",
    ".plane{padding:.6rem 1rem 0 4.2rem}.key{display:inline-block;margin-right:1rem;font-size:.87rem}",
    "text{fill:var(--dim);font-size:12px;text-anchor:middle}.beside{text-anchor:end}",
    "rect,circle,path{fill:currentColor}line{stroke:currentColor}",
    ".grid{color:var(--rule)}.edge,.level{color:var(--level)}.band{color:var(--level);opacity:.18}",
    ".faster{color:var(--good)}.slower{color:var(--bad)}.pale{opacity:.35}.median{color:var(--ink);stroke-width:1.5}",
    ".whisker,.curve{stroke-width:2}.range{stroke-width:1.5;opacity:.5}.dashed{stroke-dasharray:4 4}",
".limit{stroke:var(--bad);stroke-width:1.5}",
    ".dots{fill:none;stroke:currentColor;stroke-width:4.5;stroke-linecap:round;opacity:.8;"
        "vector-effect:non-scaling-stroke}",
    ".c0{color:var(--c0)}.c1{color:#e69f00}.c2{color:#009e73}.c3{color:#cc79a7}.c4{color:#d55e00}"
        ".c5{color:#56b4e9}.c6{color:var(--ink)}",
    "@media(max-width:46rem){main{padding:.6rem .5rem 2rem}header,figure,section{padding:.9rem 1rem}"
        "header h1+p{font-size:1.2rem}.row{grid-template:'label words' 'track track'/minmax(5rem,1fr) auto;"
        "margin:0 .4rem}.label,.words{margin-top:.3rem}.plane{padding-right:.5rem;padding-left:3.6rem}}",
    "@media print{body{background:none}figure{break-inside:avoid}}",
};
// clang-format on

const size_t ilap_style_rule_count = ILAP_COUNT(ilap_style_rules);
