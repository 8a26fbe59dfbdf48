package io.defcon.isolation.ordinary;

import io.defcon.isolation.testing.Jars;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class CommonsMathTest extends Feature {
  @Test
  void commonsMathRunsAsALibraryJar() throws Exception {
    Path jar =
        compile(
            "",
            """
            double[] x = {13.8, 13.9, 14.1, 13.7, 14.4};
            double[] y = {47.1, 47.5, 48.0, 46.9, 48.8};
            var statistics = new M.stat.descriptive.DescriptiveStatistics(x);
            say(statistics.getMean(), statistics.getStandardDeviation(), statistics.getPercentile(70), statistics.getSkewness());
            var regression = new M.stat.regression.SimpleRegression();
            for (int i = 0; i < x.length; i++) regression.addData(x[i], y[i]);
            say(regression.getSlope(), regression.getSignificance(), new M.stat.correlation.PearsonsCorrelation().correlation(x, y));
            var matrix = M.linear.MatrixUtils.createRealMatrix(new double[][] {{2, 1}, {1, 3}});
            say(new M.linear.LUDecomposition(matrix).getSolver().getInverse(), new M.linear.EigenDecomposition(matrix).getRealEigenvalues());
            var normal = new M.distribution.NormalDistribution(new M.random.Well19937c(7), 0, 1);
            say(normal.inverseCumulativeProbability(0.975), normal.sample(2), new M.distribution.TDistribution(4).cumulativeProbability(1));
            say(new M.analysis.solvers.BrentSolver().solve(100, v -> v * v - 2, 0, 2), M.util.FastMath.exp(1), new M.fraction.BigFraction(1, 3).add(2));
            say(new M.transform.FastFourierTransformer(M.transform.DftNormalization.STANDARD).transform(new double[] {1, 2}, M.transform.TransformType.FORWARD));
            say(tried(() -> new M.distribution.NormalDistribution(0, -1)));
            """
                .replace("M.", "org.apache.commons.math3."));
    assertUnchanged(jar, Jars.locationOf("org.apache.commons.math3.util.FastMath"));
  }
}
