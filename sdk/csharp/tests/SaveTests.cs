using System;
using System.Collections.Generic;
using System.Linq;
using Tickscope.Internal;

namespace SdkTests
{
    internal static class SaveTests
    {
        public static void APlainTreeIsSavedAsItsView()
        {
            var walker = new Walker { X = 2, Gait = Gait.Walking };
            Check.Json("{'X':2.0,'Coins':0,'Gait':'Walking'}", Save(walker));
            Check.Equal(JsonWriter.Tagged(Viewer.View(walker)), JsonWriter.Tagged(Save(walker)));
        }

        public static void AGraphComesBackWithItsSharingAndClasses()
        {
            var zoo = Copy(Zoo.Full());
            Check.Equal(JsonWriter.Tagged(Viewer.View(Zoo.Full())), JsonWriter.Tagged(Viewer.View(zoo)));
            Check.That(zoo.Animals[0] is Lion && zoo.Animals[1].Friend == zoo.Animals[0], "a shared lion");
            Check.That(zoo.Animals[0].Home == zoo && zoo.Animals[0].Diet == Diet.Meat, "a cycle and a constant");
            Check.That(zoo.Tags.Contains("A") && zoo.Ranks.First() == 3, "the comparers");
            Check.Equal(Zoo.Full().Money, zoo.Money);
            Check.Equal('\uD800', zoo.Line.Last());
            Check.Equal(4, zoo.NoRows.GetLength(1));
        }

        public static void LongChainsAndGridsDoNotNest()
        {
            var length = 1;
            for (var cell = Copy(Cell.Chain(20000)); cell.Near.Count > 0; cell = cell.Near[0]) length++;
            Check.Equal(20000, length);
            var cells = Copy(Cell.Grid(40));
            Check.That(cells[1599].Near[0] == cells[1598] && cells[1598].Near.Contains(cells[1599]), "both links");
        }

        public static void RestoredTablesKeepTheirOrderThroughLaterChanges()
        {
            var random = new Random(1);
            Zoo original = new Zoo(), restored = new Zoo();
            for (var round = 0; round < 1500; round++)
            {
                var key = random.Next(round % 500 < 250 ? 30 : 3);
                foreach (var zoo in new[] { original, restored })
                {
                    if (!zoo.Cages.Remove(key)) zoo.Cages.Add(key, null);
                    if (!zoo.Tags.Remove($"{key}")) zoo.Tags.Add($"{key}");
                }
                Check.Equal(string.Join(" ", original.Cages.Keys), string.Join(" ", restored.Cages.Keys));
                Check.Equal(string.Join(" ", original.Tags), string.Join(" ", restored.Tags));
                if (round % 7 == 0) restored = Copy(restored);
            }
        }

        public static void WhatCannotBeSavedIsNamedWithItsFix()
        {
            Action<object, string> refuses = (value, fix) =>
                Check.Throws<InvalidOperationException>(() => Save(new Zoo { Anything = value }), "`Anything`", fix);
            refuses(new Action(Console.Beep), "[NotState]");
            refuses(new Random(1), "RandomStream");
        }

        public static void AnUndeclaredClassComesBackOnlyWhereItIsKnown()
        {
            var catalog = CatalogOf<Zoo>();
            var saved = Saver.Save(new Zoo { Anything = new Walker() }, typeof(Zoo), "state", catalog);
            saved = JsonReader.Parse(JsonWriter.Tagged(saved));
            Check.That(((Zoo)Loader.Restore(saved, typeof(Zoo), catalog)).Anything is Walker, "a walker");
            Check.Throws<MisfitException>(() => Loader.Restore(saved, typeof(Zoo), CatalogOf<Zoo>()), "Holds<T>()");
        }

        public static void AGenericSubclassNeedsNoRegistering() =>
            Check.That(Copy(new Zoo { Ranks = new SortedSet<int>(new Usual<int>()) }).Ranks.Comparer is Usual<int>);

        public static void DataCannotNameATypeThatTheStateDoesNotHold()
        {
            foreach (var type in new[] { "System.IO.FileInfo", "SdkTests.Walker", "Tickscope.TraceFile" })
            {
                var json = "{'Anything':{'@type':'" + type + "','@value':{}}}";
                Check.Throws<MisfitException>(() => Read<Zoo>(json), type);
            }
            Check.Throws<MisfitException>(() => Read<Zoo>("{'Animals':[{'class':'Diet'}]}"), "Animals[0]", "no Animal");
        }

        public static void AWrittenFileNeedsNoTagsAndKeepsDefaults()
        {
            var warnings = new List<string>();
            var zoo = Read<Zoo>("{'Cages':{'3':{'class':'Lion','Mane':2}},'Reals':[1,2.5],'Ordre':''}", warnings.Add);
            Check.Equal(2, ((Lion)zoo.Cages[3]).Mane);
            Check.Equal(2.5, zoo.Reals[1]);
            Check.Equal(ulong.MaxValue, zoo.Serial);
            Check.Has(warnings.Single(), "`level.Ordre` is ignored", "Did you mean `Order`?");
        }

        public static void DataThatDoesNotFitIsPlaced()
        {
            Check.Throws<MisfitException>(() => Read<Zoo>("{'Pile':[1,256]}"), "`level.Pile[1]` needs", "255, not 256");
            Check.Throws<MisfitException>(() => Read<Zoo>("{'Grid':[[{}],[]]}"), "`level.Grid[1]` needs a list of 1");
            Check.Throws<MisfitException>(() => Read<Walker>("{'Coins':1.5}"), "a whole number");
            Check.Throws<MisfitException>(() => Read<Walker>("{'X':null}"), "`level.X` needs a number");
            Check.Throws<MisfitException>(() => Read<Walker>("{'Gait':'Flying'}"), "one of Standing, Walking");
            Check.Throws<MisfitException>(() => Read<Zoo>("{'Animals':[{'@ref':9}]}"), "`level.Animals[0]`");
        }

        public static void AnEditReachesSharedObjectsAndStructs()
        {
            var run = new Run(new Definition(new ZooGame()), 1, 1);
            run.Create();
            var zoo = (Zoo)run.State;
            zoo.Cages[2] = zoo.Animals[1];
            run.EditState("Cages[2].Friend.Age", 7L);
            run.EditState("Animals[Age=7].Mane", 2L);
            run.EditState("Grid[1][0].Height", 5L);
            run.EditState("Anything", 6L);
            Check.Equal(2, ((Lion)zoo.Animals[0]).Mane);
            Check.Equal(5, zoo.Grid[1, 0].Height);
            Check.Equal(6, zoo.Anything);
            Check.Throws<MisfitException>(() => run.EditState("Animals[2].Age", 1L), "no `Animals[2].Age`");
            Check.Throws<MisfitException>(() => run.EditState("Pile[0]", 1L), "Set the whole Stack<Byte>");
        }

        private static Catalog CatalogOf<T>() =>
            new Catalog(typeof(Zoo).Assembly, new[] { typeof(T) }, new[] { Diet.Meat });

        private static object Save<T>(T state) => Saver.Save(state, typeof(T), "state", CatalogOf<T>());

        private static T Copy<T>(T state) =>
            (T)Loader.Restore(JsonReader.Parse(JsonWriter.Tagged(Save(state))), typeof(T), CatalogOf<T>());

        private static T Read<T>(string json, Action<string> warn = null) =>
            (T)Loader.Read(Check.Parse(json), typeof(T), "level", CatalogOf<T>(), warn ?? Console.WriteLine);
    }
}
