// Runs every public static method of the classes named *Tests, under a decimal-comma culture.
using System;
using System.Globalization;
using System.Linq;
using System.Reflection;

var culture = (CultureInfo)CultureInfo.InvariantCulture.Clone();
culture.NumberFormat.NumberDecimalSeparator = ",";
CultureInfo.DefaultThreadCurrentCulture = culture;

MethodInfo[] tests = [..Assembly.GetExecutingAssembly().GetTypes().Where(type => type.Name.EndsWith("Tests"))
    .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static))];
int failed = 0;
foreach (MethodInfo test in tests) {
  try {
    test.Invoke(null, null);
  } catch (TargetInvocationException failure) {
    Console.WriteLine($"{test.Name} failed: {failure.InnerException}");
    failed++;
  }
}
Console.WriteLine($"{failed} of {tests.Length} tests failed");
return failed == 0 && tests.Length > 0 ? 0 : 1;
