using System;
using Tickscope.Internal;

namespace SdkTests
{
    internal static class JsonTests
    {
        public static void EachKindReadsBackAsItWasWritten()
        {
            const string Text = "[null,true,-3,1.0,-0.0,0.1,{'$f32':0.1},{'$f64':'NaN'},{'$f32':'-Infinity'},"
                + "{'$int':'18446744073709551615'},{'$map':[[1,{}]]},{'$object':[['$map',[]]]},'ü\\u000a\\\\\\'']";
            Check.Json(Text, Check.Parse(Text));
        }

        public static void AnyFloatReadsBackExactly()
        {
            var random = new Random(1);
            var bytes = new byte[8];
            for (var count = 0; count < 20000; count++)
            {
                random.NextBytes(bytes);
                var real = count % 2 == 0 ? BitConverter.ToDouble(bytes, 0) : random.NextDouble() * 1000;
                var single = BitConverter.ToSingle(bytes, 0);
                Check.Equal(real, (double)JsonReader.Parse(JsonWriter.Tagged(real)));
                Check.Equal(single, (float)JsonReader.Parse(JsonWriter.Tagged(single)));
            }
        }

        public static void ParsingRoundsToTheNearestDouble()
        {
            Func<string, long> bits = text => BitConverter.DoubleToInt64Bits(Numbers.Parse(text));
            Check.Equal(long.MinValue, bits("-0"));
            Check.Equal(1, bits("5e-324"));
            Check.Equal(0, bits("2e-324"));
            Check.Equal(0x000FFFFFFFFFFFFF, bits("2.2250738585072011e-308"));
            Check.Equal(0x7FEFFFFFFFFFFFFF, bits("1.7976931348623157e308"));
            Check.Equal(0x7FF0000000000000, bits("1.7976931348623159e308"));
            Check.Equal(0x4340000000000000, bits("9007199254740993"));
            Check.Equal(0x4340000000000002, bits("9007199254740995"));
            Check.Equal(0x44B52D02C7E14AF6, bits("1e23"));
        }

        public static void MalformedTextIsRefused()
        {
            foreach (var text in new[] { "", "[1,", "{\"a\" 1}", "\"open", "1 2", "1.2.3", new string('[', 500) })
            {
                Check.Throws<FormatException>(() => JsonReader.Parse(text));
            }
        }
    }
}
