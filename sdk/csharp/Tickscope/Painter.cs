// This is C# 7, which cannot say what may be null.
#pragma warning disable CS8600, CS8601, CS8602, CS8603, CS8604, CS8605, CS8618, CS8622, CS8625, CS8769

namespace Tickscope
{
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using Tickscope.Internal;

    /// <summary>
    /// Draws a scene for the debugger, in the game's own units. Angles are in radians, from x towards y.
    /// </summary>
    public sealed class Painter
    {
        /// <summary>The id of an image that is sent every time.</summary>
        private const string PictureId = "";

        /// <summary>Null in a trace.</summary>
        private readonly GameSpec spec;
        private readonly List<object> shapes = new List<object>();
        private readonly List<object> entities = new List<object>();
        private readonly List<string> status = new List<string>();
        private readonly Dictionary<string, Pixels> images = new Dictionary<string, Pixels>();
        private int[] background;
        private object[] camera;
        private object[] place;
        private int? entity;

        internal Painter(GameSpec spec, List<double> visible)
        {
            this.spec = spec;
            if (visible != null) Visible = (visible[0], visible[1], visible[2], visible[3]);
        }

        /// <summary>What can be seen, if that is known. A large world need draw no more.</summary>
        public (double MinX, double MinY, double MaxX, double MaxY)? Visible { get; }

        /// <summary>Whether y grows upwards.</summary>
        public bool YUp { get; set; }

        internal Pixels OwnPicture => images.TryGetValue(PictureId, out var picture) ? picture : null;

        internal bool HasOnlyShapes =>
            background == null && camera == null && place == null && !YUp && status.Count + entities.Count == 0;

        /// <summary>The colour behind everything.</summary>
        public void Background(Rgba color) => background = color.ToJson();

        /// <summary>
        /// What the player sees, from its least corner. Otherwise the viewport fits all that is drawn.
        /// </summary>
        public void Camera(double x, double y, double width, double height) => camera = Corners(x, y, width, height);

        /// <summary>
        /// Names the level or room, with the path of a value that changes with it. Other rooms' ghosts are kept off.
        /// </summary>
        public void Place(string name, string path) => place = new object[] { name ?? "", path };

        /// <summary>A line of text under the viewport.</summary>
        public void Status(string line) => status.Add(line ?? "");

        /// <summary>
        /// Until the result is disposed of, what is drawn shows the state at that path, and can be clicked.
        /// </summary>
        public IDisposable Entity(string path, double x, double y)
        {
            var end = new EntityEnd(this, entity);
            entity = entities.Count;
            entities.Add(new JsonObject { { "path", path }, { "at", Point(x, y) } });
            return end;
        }

        /// <summary>A filled rectangle from its least corner, perhaps rounded.</summary>
        public void Rect(double x, double y, double width, double height, Rgba color, double radius = 0) =>
            Add("rect", color, new JsonObject
            {
                { "corners", Corners(x, y, width, height) },
                { "radius", Number(radius) },
            });

        /// <summary>A filled circle about a point.</summary>
        public void Circle(double x, double y, double radius, Rgba color) =>
            Add("circle", color, new JsonObject { { "center", Point(x, y) }, { "radius", Number(radius) } });

        /// <summary>A filled convex polygon.</summary>
        public void Polygon(Rgba color, params ValueTuple<double, double>[] points) =>
            Add("polygon", color, new JsonObject { { "points", Points(points) } });

        /// <summary>A line through the points.</summary>
        public void Line(Rgba color, double width, params ValueTuple<double, double>[] points) =>
            Add("line", color, new JsonObject { { "points", Points(points) }, { "width", Number(width) } });

        /// <summary>Text that is centred on a point.</summary>
        public void Text(double x, double y, double height, string text, Rgba color, double angle = 0)
        {
            var shape = new JsonObject { { "center", Point(x, y) }, { "height", Number(height) } };
            shape.Add("text", text ?? "");
            if (angle != 0) shape.Add("angle", Number(angle));
            Add("text", color, shape);
        }

        /// <summary>An image, or a region of it in pixels, stretched over a rectangle.</summary>
        public void Image(
            double x, double y, double width, double height, Pixels image,
            (int Left, int Top, int Width, int Height)? region = null,
            double angle = 0, bool flipX = false, bool flipY = false, Rgba? tint = null)
        {
            var shape = ImageShape(x, y, width, height, Use(image));
            if (region.HasValue)
            {
                var part = region.Value;
                shape.Add("region", new[] { part.Left, part.Top, part.Width, part.Height });
            }
            if (angle != 0) shape.Add("angle", Number(angle));
            if (flipX || flipY) shape.Add("flip", new[] { flipX, flipY });
            shape.AddUnlessNull("tint", tint?.ToJson());
            Add("image", null, shape);
        }

        /// <summary>
        /// Triangles, perhaps with a texture. Each of their corners is x, y, and its place in the texture, from 0 to 1.
        /// </summary>
        public void Mesh(Rgba color, Pixels texture, params ValueTuple<double, double, double, double>[] corners)
        {
            if (corners.Length % 3 != 0) throw new ArgumentException("Each triangle needs three.", nameof(corners));
            var points = corners.Select(at => Point(at.Item1, at.Item2).Concat(Point(at.Item3, at.Item4))).ToList();
            var triangles = Enumerable.Range(0, points.Count / 3).Select(index => points.GetRange(3 * index, 3));
            var shape = new JsonObject { { "triangles", triangles } };
            if (texture != null) shape.Add("image", Use(texture));
            Add("mesh", color, shape);
        }

        /// <summary>An outline that is shown only while hit boxes are on.</summary>
        public void HitBox(double x, double y, double width, double height) =>
            Add("hit_box", null, new JsonObject { { "corners", Corners(x, y, width, height) } });

        /// <summary>A labelled point.</summary>
        public void Marker(double x, double y, string label) =>
            Add("marker", null, new JsonObject { { "at", Point(x, y) }, { "label", label ?? "" } });

        /// <summary>
        /// The game's own picture of this tick. Its pixels become the scene's coordinates, and the pointer's.
        /// </summary>
        public void Picture(Pixels picture)
        {
            if (spec != null && !spec.HasPicture)
            {
                throw new InvalidOperationException("To draw one, add Picture() to the GameSpec.");
            }
            // A trace holds the pictures of all ticks, so each needs an id.
            var id = spec == null ? picture.Id : PictureId;
            images[id] = picture;
            Camera(0, 0, picture.Width, picture.Height);
            Add("image", null, ImageShape(0, 0, picture.Width, picture.Height, id));
        }

        internal HashSet<string> ImageIds() => new HashSet<string>(images.Keys.Where(id => id != PictureId));

        internal JsonObject Finish(HashSet<string> sentImages)
        {
            var newImages = new JsonObject();
            foreach (var id in images.Keys.Except(sentImages)) newImages.Add(id, images[id].ToJson());
            return new JsonObject
            {
                { "background", background },
                { "camera", camera },
                { "y_up", YUp },
                { "place", place },
                { "status", status },
                { "entities", entities },
                { "images", newImages },
                { "shapes", shapes },
            };
        }

        private static object Number(double number) => JsonWriter.Untagged(number);

        private static object[] Point(double x, double y) => new[] { Number(x), Number(y) };

        private static object[] Corners(double x, double y, double width, double height) =>
            new object[] { Point(x, y), Point(x + width, y + height) };

        // Mono's compiler cannot pass an array of tuples that is declared in their short form.
        private static List<object[]> Points(ValueTuple<double, double>[] points) =>
            points.Select(point => Point(point.Item1, point.Item2)).ToList();

        private static JsonObject ImageShape(double x, double y, double width, double height, string id) =>
            new JsonObject { { "corner", Point(x, y) }, { "size", Point(width, height) }, { "image", id } };

        private string Use(Pixels image)
        {
            images[image.Id] = image;
            return image.Id;
        }

        private void Add(string kind, Rgba? color, JsonObject shape)
        {
            shape.Add("shape", kind);
            shape.AddUnlessNull("color", color?.ToJson());
            shape.AddUnlessNull("entity", entity);
            shapes.Add(shape);
        }

        private sealed class EntityEnd : IDisposable
        {
            private readonly Painter painter;
            private readonly int? outer;

            public EntityEnd(Painter painter, int? outer)
            {
                this.painter = painter;
                this.outer = outer;
            }

            public void Dispose() => painter.entity = outer;
        }
    }
}
