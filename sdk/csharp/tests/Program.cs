using System;
using System.Globalization;
using System.Linq;
using System.Reflection;

namespace SdkTests
{
    /// <summary>
    /// Runs each public method of each class whose name ends in Tests, or those whose names hold the argument. Tests
    /// start this program again, as <c>child NAME</c>, wherever they need a game in a process of its own.
    /// </summary>
    internal static class Program
    {
        private static int Main(string[] arguments)
        {
            UseAwkwardCulture();
            if (arguments.FirstOrDefault() == "child") return Children.Run(arguments[1]);

            var tests = typeof(Program).Assembly.GetTypes()
                .Where(type => type.Name.EndsWith("Tests", StringComparison.Ordinal))
                .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static))
                .Where(test => arguments.All(NameOf(test).Contains))
                .ToList();
            var failures = tests.Count(test => !Passes(test));
            Console.WriteLine($"{tests.Count - failures} passed, {failures} failed");
            return failures == 0 && tests.Count > 0 ? 0 : 1;
        }

        private static void UseAwkwardCulture()
        {
            var culture = (CultureInfo)CultureInfo.InvariantCulture.Clone();
            culture.NumberFormat.NumberDecimalSeparator = ",";
            culture.NumberFormat.NumberGroupSeparator = ".";
            culture.NumberFormat.NegativeSign = "−";
            CultureInfo.CurrentCulture = culture;
        }

        private static string NameOf(MethodInfo test) => $"{test.DeclaringType.Name}.{test.Name}";

        private static bool Passes(MethodInfo test)
        {
            try
            {
                test.Invoke(null, null);
                Console.WriteLine($"ok      {NameOf(test)}");
                return true;
            }
            catch (TargetInvocationException failure)
            {
                Console.WriteLine($"FAILED  {NameOf(test)}\n{failure.InnerException}");
                return false;
            }
        }
    }
}
