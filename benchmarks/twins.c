/* Three hot loops in plain C, to hold the compiled Python against. They draw from numpy's own
   generator, so each makes the very same choices as its twin. studies/compare/twins.py runs them. */
#include <math.h>
#include <stdint.h>

typedef struct { double (*next)(void *); void *state; } Uniform;

static double larger(double a, double b) { return a > b ? a : b; }
static double smaller(double a, double b) { return a < b ? a : b; }

/* A Bernstein race on Bernoulli arms. */
int race(Uniform *rng, const double *means, double eta, int64_t pulls, double *sums) {
    double squares[3] = {0, 0, 0}, threshold = 0;
    for (int64_t round = 1; 3 * round <= pulls; round++) {
        for (int arm = 0; arm < 3; arm++) {
            /* By the sign, because gcc turns a comparison into a branch that mispredicts. */
            double loss = 0.5 - copysign(0.5, rng->next(rng->state) - means[arm]);
            sums[arm] += loss;
            squares[arm] += loss * loss;
        }
        double lead = larger(sums[0], larger(sums[1], sums[2])) - smaller(sums[0], smaller(sums[1], sums[2]));
        if (lead < threshold) continue;
        double log_term = log(3 * pow(M_PI * round, 2) / (6 * eta)), scatter = 0;
        for (int arm = 0; arm < 3; arm++) scatter = larger(scatter, squares[arm] - sums[arm] * sums[arm] / round);
        threshold = 6 * log_term + 2 * sqrt(2 * log_term * scatter);
        if (lead >= threshold) return 1;
    }
    return 0;
}

/* HOO on the quadratic peak in one dimension. Node 0 stands for every absent child. */
typedef struct { double base, slope; } Line;
typedef struct { Line b; double expiry, total; int32_t count; uint32_t child[2], level; } Node;

static double height(Line line, double clock) { return line.base + line.slope * clock; }

static double overtaking(Line winner, Line loser, double clock) {
    double gain = loser.slope - winner.slope;
    return gain > 0 ? larger((winner.base - loser.base) / gain * (1 - 1e-12), clock) : INFINITY;
}

static void refresh(Node *nodes, Node *node, const double *diameters, double clock) {
    Node *left = nodes + node->child[0], *right = nodes + node->child[1];
    Line own = {node->total / node->count + diameters[node->level], 1 / sqrt(node->count)};
    int left_wins = height(left->b, clock) >= height(right->b, clock);
    Line best = left_wins ? left->b : right->b, other = left_wins ? right->b : left->b;
    int own_binds = height(best, clock) >= height(own, clock);
    node->b = own_binds ? own : best;
    double flip = smaller(overtaking(best, other, clock), overtaking(own_binds ? best : own, node->b, clock));
    node->expiry = smaller(smaller(left->expiry, right->expiry), flip);
}

static void repair(Node *nodes, Node *node, const double *diameters, double clock) {
    for (int side = 0; side < 2; side++)
        if (nodes[node->child[side]].expiry < clock) repair(nodes, nodes + node->child[side], diameters, clock);
    refresh(nodes, node, diameters, clock);
}

static int coin(uint64_t key, uint64_t round, uint64_t depth) {
    uint64_t bits = key + (round * 65536 + depth) * 0x9E3779B97F4A7C15u;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9u;
    return (bits ^ bits >> 27) * 0x94D049BB133111EBu >> 63;
}

/* Returns the sum of the means played. */
double hoo(Uniform *rng, Node *nodes, const double *diameters, int64_t last_level, uint64_t key,
           double optimum, int64_t rounds) {
    uint32_t path[64] = {1}, size = 2, depth = 0;
    double x = 0.5, played = 0;
    for (int64_t round = 1; round <= rounds; round++) {
        double mean = 0.9 * ((x - optimum) * (x - optimum)) + 0.1, clock = sqrt(2 * log(round));
        double reward = !(rng->next(rng->state) < mean);
        played += mean;
        for (int step = depth; step >= 0; step--) {
            Node *node = nodes + path[step];
            node->count++;
            node->total += reward;
            refresh(nodes, node, diameters, clock);
        }
        if (nodes[1].expiry < clock) repair(nodes, nodes + 1, diameters, clock);
        double low = 0, width = 1;
        Node *node = nodes + 1;
        for (depth = 0; node->count > 0 && node->level < last_level; depth++) {
            double left = height(nodes[node->child[0]].b, clock), right = height(nodes[node->child[1]].b, clock);
            int side = left == right ? coin(key, round, depth) : right > left;
            if (!node->child[side]) node->child[side] = size++;
            width /= 2;
            low += side * width;
            node = nodes + (path[depth + 1] = node->child[side]);
        }
        node->level = depth + 1;
        x = low + width / 2;
    }
    return played;
}

/* Specular flights in a polytope. Returns the distance flown. */
double fly(int64_t walls, int64_t dim, const double *restrict inward, const double *restrict by_axis,
           double *restrict point, double *restrict velocity, double *restrict slack,
           double *restrict approach, int64_t flights) {
    double flown = 0;
    for (int64_t flight = 0; flight < flights; flight++) {
        for (int64_t wall = 0; wall < walls; wall++) approach[wall] = 0;
        for (int64_t axis = 0; axis < dim; axis++)
            for (int64_t wall = 0; wall < walls; wall++) approach[wall] += by_axis[axis * walls + wall] * velocity[axis];
        double urgency = 0, along = 0;
        int64_t first = 0;
        for (int64_t wall = 0; wall < walls; wall++) {
            double rate = -approach[wall] / larger(slack[wall], 1e-300);
            if (rate > urgency) urgency = rate, first = wall;
        }
        double step = 1 / urgency;
        for (int64_t axis = 0; axis < dim; axis++) point[axis] += step * velocity[axis];
        for (int64_t wall = 0; wall < walls; wall++) slack[wall] += step * approach[wall];
        for (int64_t axis = 0; axis < dim; axis++) along += velocity[axis] * inward[first * dim + axis];
        for (int64_t axis = 0; axis < dim; axis++) velocity[axis] -= 2 * along * inward[first * dim + axis];
        flown += step;
    }
    return flown;
}
