# Writes R's answers for shells.csv, which is made from the first 60 rows of data/abalone.csv.
shells <- read.csv("shells.csv", check.names = FALSE)
renamed <- read.csv("shells.csv")
answer <- function(name, model) write.csv(coef(summary(model)), paste0("r_", name, ".csv"))

answer("terms", lm(rings ~ sex * log(`whole weight`) + I(length^2) + factor(batch) + heavy, shells))
answer("dots", lm(rings ~ 0 + age.group * whole.weight + poly(length, 2, raw = TRUE), renamed))
answer("weights", lm(rings ~ `age group`:length + I(1/length), shells, weights = batch))
gaps <- lm(rings ~ sex * size + `age group`, shells)
answer("gaps", gaps)
write.csv(coef(gaps), "r_na.csv")

wide <- lm(rings ~ sex * size + `age group` + log(`whole weight`), shells, weights = batch)
capture.output(summary(wide), confint(wide, level = 0.9), file = "r_summary.txt")
options(width = 50)
capture.output(summary(wide), file = "r_summary_narrow.txt")
