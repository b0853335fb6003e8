# What an installation has beside the programs, and what checks it.

man1_MANS = cldbg.1
cldbg.1: cldbg$(EXEEXT) tools/write-manual
	$(AM_V_GEN)$(srcdir)/tools/write-manual ./cldbg$(EXEEXT) "$(topicsdir)" >$@.tmp && mv $@.tmp $@
CLEANFILES += cldbg.1
EXTRA_DIST += tools/write-manual tools/check-install tools/check-bare-debian

completiondir = $(datadir)/bash-completion/completions
dist_completion_DATA = tools/cldbg.bash

vscode_files = $(addprefix tools/vscode/extension/,package.json extension.js arguments.js)
cldbg.vsix: $(vscode_files)
	$(AM_V_GEN)(cd $(srcdir)/tools/vscode && zip -qX - $(vscode_files:tools/vscode/%=%)) >$@.tmp && mv $@.tmp $@
CLEANFILES += cldbg.vsix
EXTRA_DIST += $(vscode_files)

doc_DATA = README.md NEWS cldbg.vsix
topicsdir = $(docdir)/docs
topics_DATA = $(wildcard $(srcdir)/docs/*.*)

installcheck-local:
	@$(srcdir)/tools/check-install "$(DESTDIR)$(bindir)/cldbg$(EXEEXT)"

check-debian-12 check-debian-13:
	$(srcdir)/tools/check-bare-debian $(@:check-debian-%=%)
.PHONY: check-debian-12 check-debian-13

# Folders that others share stay, and so does whatever a user has put into ours.
uninstall-hook:
	@for folder in "$(pkgdatadir)" "$(pkglibdir)" "$(pkgincludedir)" "$(docdir)"; do \
	  case $$folder in */$(PACKAGE)*) ;; *) continue ;; esac; \
	  test ! -d "$(DESTDIR)$$folder" || find "$(DESTDIR)$$folder" -depth -type d -empty -delete; \
	done
