;;; Drives lsp-mode with gopls and hotlint, after the manual's set-up.  -*- lexical-binding: t -*-

(require 'go-mode)
(require 'lsp-mode)
(require 'lsp-go)

(setq lsp-auto-guess-root t
      lsp-auto-configure nil
      lsp-enable-file-watchers nil
      lsp-enable-snippet nil
      lsp-response-timeout 120
      lsp-restart 'ignore
      make-backup-files nil)

(defun await (what done)
  "Wait until DONE returns non-nil.  The limit only ends a run that would hang."
  (with-timeout (120 (error "No %s" what))
    (while (not (funcall done))
      (accept-process-output nil 0.05))))

(defun expect-saved (text)
  (let* ((name buffer-file-name)
         (saved (with-temp-buffer (insert-file-contents name) (buffer-string))))
    (unless (string-search text saved)
      (error "No %S in %s" text saved))))

(find-file "loan.go")
(lsp)
(await "two servers"
       (lambda ()
         (equal (mapcar #'lsp--workspace-status (lsp-workspaces)) '(initialized initialized))))

;; Both servers would take out the same spaces.
(add-hook 'before-save-hook #'lsp-format-buffer nil t)
(goto-char (point-min))
(search-forward "\treturn")
(beginning-of-line)
(insert "\tdays      = days + 14\n")
(save-buffer)
(expect-saved "\tdays := 7\n\tdays = days + 14\n\treturn days\n")

(goto-char (point-min))
(search-forward "recie")
(lsp-execute-code-action
 (or (seq-find (lambda (action) (string-search "(misspell)" (lsp:code-action-title action)))
               (lsp-code-actions-at-point))
     (error "No quick fix")))
(save-buffer)
(expect-saved "// Period is what loans receive.\n")

(dolist (workspace (lsp-workspaces))
  (lsp-workspace-shutdown workspace))
