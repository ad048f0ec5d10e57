# Time data.table and pROC on a file with the columns label and score: Rscript proc.R FILE
# Prints the seconds and the AUC. The job includes DeLong's interval.
invisible(lapply(c("data.table", "pROC"), loadNamespace))
took <- system.time({
  table <- data.table::fread(commandArgs(trailingOnly = TRUE), select = c("label", "score"), nThread = parallel::detectCores())
  curve <- pROC::roc(response = table$label, predictor = table$score, levels = 0:1, direction = "<")
  interval <- pROC::ci.auc(curve, method = "delong")
})
cat(took[["elapsed"]], format(interval[2], digits = 15), "\n")
