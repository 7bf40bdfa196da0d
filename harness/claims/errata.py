"""What the sources misprint, and what we did not reproduce. docs/errata.md has the same words."""

from .claim import Erratum, NotReproduced

SANDWICH = Erratum(
    printed="Section 3.1.5 relates the covering number N and the packing number M by N(2ε) ≤ M(ε) "
    "≤ N(ε).",
    right="The two letters should change places, which gives M(2ε) ≤ N(ε) ≤ M(ε). With closed "
    "balls, the first inequality also needs the points of a packing to be strictly more than the "
    "stated distance apart.",
    why="For thresholds on [0, 1] and ε = 0.1, five balls cover the class, while eleven "
    "thresholds are pairwise at least ε apart. The printed inequality would then say that 11 ≤ 5.",
)

EQ_5_6 = Erratum(
    printed="Equation 5.6 restates Theorem 2 as a lower bound of C log(M/ε) / log λ on the number "
    "of rounds with batches of λ queries, whatever the VC dimension.",
    right="In VC dimension 1 the denominator must be log(λ + 1), as it is in equation 5.5. The "
    "two forms agree as λ grows, so the conclusion about large batches stands.",
    why="Two queries on a threshold have three possible outcomes, so 12 rounds with λ = 2 bring "
    "the error below one in a million. Equation 5.6 asks for more than 18 rounds, even when the "
    "packing is taken at 2ε.",
)

EQ_5_7 = Erratum(
    printed="The proof of Theorem 2 argues that two targets at least ε apart must leave the "
    "learner in different states. Equation 5.7 concludes that at least log M(ε) / log K rounds "
    "are needed, where M(ε) is the packing number and K bounds the outcomes of one batch.",
    right="The targets must be at least 2ε apart, so the bound is log M(2ε) / log K. The bounds "
    "5.2, 5.3 and 5.5 hold once their constant M is halved, and no rate changes.",
    why="One answer can be within ε of two targets that are less than 2ε apart. For thresholds on "
    "[0, 1] with batches of two and ε = 0.06, two rounds are enough, although they have only 9 "
    "outcomes and M(ε) is 17.",
)

BOX_DISTANCE = Erratum(
    printed="The proof of Theorem 4 states that the boxes [0, x] and [0, y], with corners in "
    "[1/2, 1]ᴰ, differ on a volume of at least ‖x − y‖₁.",
    right="That volume is at most ‖x − y‖₁, and at least 2^(1 - D) times as much. The theorem "
    "stands, because it lets the range of ε depend on D.",
    why="Moving one coordinate of a corner sweeps a slab whose other sides may be as short as "
    "1/2. With x = (0.5, 0.5) and y = (0.6, 0.5), the boxes differ on an area of 0.05, while ‖x − "
    "y‖₁ is 0.1.",
)

EQ_9_2 = Erratum(
    printed="The left side of equation 9.2 says that after n cuts the diagonal of R-EDA's box is "
    "at least (3/4)ⁿ times the first diagonal.",
    right="The factor that always holds is (1/4)ⁿ. The right side of the equation, on which the "
    "convergence theorems rest, is correct.",
    why="A cut removes at least a quarter of a side, but it can remove a half or three quarters. "
    "In dimension 1, a first cut that halves the interval already breaks the printed bound.",
)

ROTATED_ELLIPSE = Erratum(
    printed="Among its perspectives, section 9.3.3 states that the results extend, with the same "
    "rate, to every function of the order of ‖x − x*‖ᵖ near its optimum x*.",
    right="For R-EDA as it is defined, being of that order is not enough. Theorems 9, 11 and 12, "
    "which assume an increasing function of the distance to x*, are not affected, and another "
    "algorithm might reach the same rates on the wider class.",
    why="Each cut assumes that the better of two points is the nearer to the optimum, which can "
    "fail when the level sets are not spheres. On a quadratic of condition number 10 whose axes "
    "are turned by 45°, about nine runs in ten cut the optimum out of the box, and it can never "
    "return.",
)

LOG_LINEAR = Erratum(
    printed="Sections 10.1.1 and 10.1.3 report that UH-CMA converges log-linearly, so that its "
    "error falls exponentially, when the observations are ‖x − x*‖² plus Gaussian noise of "
    "constant variance 0.1.",
    right="That rate needs noise that vanishes at the optimum, and we do observe it with ‖x − "
    "x*‖² (1 + N(0, 0.1)). The formula for the noise may simply be misprinted, since section "
    "10.1.1 itself remarks that UH-CMA fails unless the variance goes to zero fast enough.",
    why="Within a bounded region, moving the optimum by ε changes the mean of each observation by "
    "at most a constant times ε. Under Gaussian noise of constant variance, telling the two "
    "optima apart then takes of the order of 1/ε² evaluations. No method whose queries stay "
    "bounded can therefore locate an unknown optimum faster than 1/√n.",
)

MCMC_RATIO = Erratum(
    printed="The Markov chain of section 10.3.2 accepts a move with a probability given by the "
    "posterior density of the current point over that of the proposed point.",
    right="The ratio should be the other way up, with the proposed point in the numerator. OUCT's "
    "main results use rejection sampling, and are not affected. The slip may explain the poor "
    "results of the chain, which section 10.3.3 puts down to its tuning.",
    why="As printed, the chain accepts every move to a less likely point, so it gathers where the "
    "posterior is smallest. In an example with six observations, its mean is 0.90, whereas "
    "numerical integration and the corrected chain both give 0.11.",
)

BAAL_OVERTAKES_QBC = NotReproduced(
    reported="Section 6.1.3 reports that in dimension 8, with 20 queries, BAAL can do better than "
    "query by committee (QBC) once it has enough tree walks. The experiments go up to 4,096 "
    "walks.",
    found="Our BAAL improves steadily with the number of walks, as reported. At 4,096 walks its "
    "mean error is about 0.085, which is still above QBC's 0.072.",
    differed="We wrote both learners from the text and did not run the original code, so the "
    "billiard's settings and the way that candidate instances are drawn may differ. The "
    "candidates could matter a good deal, because 4,096 walks compare at most eight of them for "
    "each query.",
)

RECOMMENDATIONS = NotReproduced(
    reported="Figures 10.3 to 10.5 report that every variant of UCB does at least as well as "
    "uniform sampling, under each of three rules for recommending an arm. Section 10.2.3 prefers "
    "the most played arm, and notes that drawing an arm from the distribution of plays is much "
    "the worst rule.",
    found="With the distribution of plays, even UCB_0.1, the best variant, is worse than uniform "
    "sampling with the empirical best arm. The most played arm is slightly better than the "
    "empirical best arm with UCB_0.1, as the thesis suggests. With UCB_10 at short horizons it is "
    "the worse of the two, and falls behind uniform sampling as well.",
    differed="The thesis replayed games recorded with the Go program MoGo, which we do not have, "
    "whereas our 300 arms are synthetic, with means drawn uniformly from [0.45, 0.55]. We also "
    "pair uniform sampling with the empirical best arm throughout, as section 10.2.2 advises. If "
    "Figure 10.5 paired it with the distribution of plays, its baseline was a random arm, which "
    "UCB beats on our arms too.",
)
