title: Data Mining Labs
author: The Data Mining Labs authors
copyright: "2027"
only_build_toc_files: true
exclude_patterns: [".*", _build, data, labutils, tests]

execute:
  execute_notebooks: "off" # the stored outputs are the tested ones
  stderr_output: error

parse:
  myst_enable_extensions: [colon_fence, deflist, dollarmath]

latex:
  latex_engine: xelatex
  use_jupyterbook_latex: false
  latex_documents:
    targetname: book.tex

sphinx:
  extra_extensions: [sphinx-mathjax-offline, sphinx.ext.autodoc, sphinx.ext.napoleon, labutils.course.book.extension]
  config:
    myst_heading_anchors: 3
    autodoc_typehints: none
    latex_domain_indices: false
    latex_use_xindy: false
    latex_toplevel_sectioning: chapter
    latex_elements:
      papersize: a4paper
      extraclassoptions: openany,oneside
      figure_align: H
      printindex: ""
      tableofcontents: \renewcommand{\contentsname}{Contents}\sphinxtableofcontents\chapter{About this book}
      fvset: \fvset{fontsize=\footnotesize}
      sphinxsetup: verbatimforcewraps=true
      preamble: |
        \setcounter{secnumdepth}{-2}\setcounter{tocdepth}{0} % labs carry their own numbers
        \IfFontExistsTF{DejaVu Sans Mono}{\setmonofont{DejaVu Sans Mono}[Scale=0.88]}{}
    html_static_path: [docs/_static]
    html_css_files: [labs.css]
    html_theme_options:
      navbar_persistent: [] # else there are two search boxes, and the phone menu is dead
      extra_footer: Text under CC BY 4.0, code under the MIT licence, data under its own terms.
