using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Tickscope;
using Tickscope.Internal;

namespace SdkTests
{
    internal static class ViewTests
    {
        public static void AwkwardValuesHaveTheProtocolsForms()
        {
            var view = (JsonObject)Viewer.View(Zoo.Full());
            Check.Json("['a','b']", view["Tags"]);
            Check.Json("{'$map':[[{'Item1':1,'Item2':2},3]]}", view["Tiles"]);
            Check.Json("[1.0,-0.0,{'$f64':'NaN'},{'$f64':'-Infinity'}]", view.List("Reals").Take(4));
            Check.Json("[{'Height':0},{'Height':0},{'Height':9}]", view.List("Grid")[1]);
            Check.Json("[3,2,1]", view["Pile"]);
            Check.Json("[null,'Walking']", view["Gaits"]);
            Check.Json("{'$int':'18446744073709551615'}", view["Serial"]);
            Check.Json("1.5", view.Object("Money")["Item1"]);
            Check.Json("0.0166667", view["Span"]);
        }

        public static void AncestorsAreArrowsAndSharedObjectsAreShownInFull()
        {
            const string Lion = "{'class':'Lion','Age':0,'Diet':{},'Friend':null,'home':'→ state','Mane':{'$f32':0.1}}";
            var animals = ((JsonObject)Viewer.View(Zoo.Full())).List("Animals");
            Check.Json(Lion, animals[0]);
            Check.Json(Lion, ((JsonObject)animals[1])["Friend"]);
        }

        public static void OnlyStateIsLookedAt()
        {
            Check.Json("{'Stream':'<MemoryStream>','Kind':'<TypeInfo>'}", Viewer.View(new Cluttered()));
            Check.Json("{'Dice':'<Random>'}", Viewer.View(new { Dice = new Random(1) }));
            Check.Json("{'Health':3}", Viewer.View(new EngineScript()));
        }

        public static void ATangleShowsEachObjectOnce()
        {
            var text = JsonWriter.Tagged(Viewer.View(new { Cells = Cell.Grid(30) }, out var tangle));
            Check.Has(tangle.ToString(), "Cells[0].Near[0]");
            Check.Equal(900, text.Split("Visits").Length - 1);
            Check.Has(text, "\"→ Cells[899]\"");
        }

        public static void ALongChainIsCut()
        {
            var text = JsonWriter.Tagged(Viewer.View(Cell.Chain(100000)));
            Check.Has(text, "…");
            JsonReader.Parse(text);
        }

        public static void APathGivesWhatTheViewHas()
        {
            var zoo = Zoo.Full();
            zoo.Cages[4] = zoo.Animals[1];
            var paths = PathsOf(Viewer.View(zoo), new List<object>()).ToList();
            Check.That(paths.Count > 80, "many paths");
            foreach (var path in paths)
            {
                Check.Equal(JsonWriter.Tagged(path.Value), JsonWriter.Tagged(new PathReader(path.Key).Read(zoo)));
                Check.Equal(PathReader.Absent, new PathReader(path.Key.Append("Order").Append(0L).ToList()).Read(zoo));
            }
            var throughACycle = new List<object> { "Animals", 0L, "home", "Serial" };
            Check.Equal(PathReader.Absent, new PathReader(throughACycle).Read(zoo));
        }

        public static void ACompiledPathNoticesWhenTheWayChanges()
        {
            var zoo = Zoo.Full();
            var reader = new PathReader(new List<object> { "Animals", 1L, "Friend", "Age" });
            while (reader.Quick == null) reader.Read(zoo);
            var column = new Column(reader, 8);
            Action[] changes =
            {
                () => zoo.Animals[0].Age = 1,
                () => zoo.Animals[0].Age = 2,
                () => zoo.Animals[1].Friend = new Animal(zoo) { Age = 3 },
                () => zoo.Animals[1].Friend = zoo.Animals[1],
                () => zoo.Animals.Clear(),
            };
            foreach (var change in changes)
            {
                change();
                column.Add(zoo);
            }
            Check.Json("{'values':[[1],[2],[3],[],[]]}", column.ToJson());
        }

        public static void ACompiledPathReadsThroughStructsAndBoxes()
        {
            var state = new { Spots = new[] { new Spot { Height = 4 } }, Maybe = (int?)5, Boxed = (object)0.5f };
            var height = new List<object> { "Spots", 0L, "Height" };
            Check.Equal(4, CompiledPath.TryCompile(state, height, "int").Read(state));
            Check.Equal(5, CompiledPath.TryCompile(state, new List<object> { "Maybe" }, "int").Read(state));
            Check.Equal(0.5, CompiledPath.TryCompile(state, new List<object> { "Boxed" }, "f32").Read(state));
        }

        private static IEnumerable<KeyValuePair<List<object>, object>> PathsOf(object node, List<object> path)
        {
            var children = new JsonMap();
            (node as JsonObject)?.ForEach(field => children.Add(field.Key, field.Value));
            (node as List<object>)?.ForEach(item => children.Add((long)children.Count, item));
            if (node is JsonMap map) children.AddRange(map.Where(entry => entry.Key is long));
            return children.SelectMany(child => PathsOf(child.Value, path.Append(child.Key).ToList()))
                .Append(KeyValuePair.Create(path, node));
        }

        /// <summary>Stands for a subclass of MonoBehaviour or Node.</summary>
        private sealed class EngineScript : System.Diagnostics.Stopwatch
        {
            public int Health = 3;
        }

        private sealed class Cluttered
        {
            public object Stream = new MemoryStream();
            public Type Kind = typeof(int);
            public Action Callback = Console.Beep;

            [NonSerialized]
            public int Cache = 1;

            [NotState]
            public int Scratch { get; set; }

            public int Broken => throw new InvalidOperationException($"{Cache}");
        }
    }
}
