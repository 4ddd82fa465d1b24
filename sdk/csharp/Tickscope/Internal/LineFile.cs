// This is C# 7, which cannot say what may be null.
#pragma warning disable CS8600, CS8601, CS8602, CS8603, CS8604, CS8605, CS8618, CS8622, CS8625, CS8769

namespace Tickscope.Internal
{
    using System;
    using System.IO;
    using System.Text;

    /// <summary>
    /// A file of lines, each written at once. A write error is said and ends the file, but is not thrown.
    /// </summary>
    internal sealed class LineFile : IDisposable
    {
        private readonly string path;
        private readonly Action<string> warn;
        private FileStream file;

        /// <summary>Where an ending begins that the next line will replace, or -1.</summary>
        private long endingStart = -1;

        public LineFile(string path, Action<string> warn)
        {
            this.path = path;
            this.warn = warn;
            Attempt(() =>
            {
                Directory.CreateDirectory(Path.GetDirectoryName(Path.GetFullPath(path)));
                // A buffer of one byte is none.
                file = new FileStream(path, FileMode.Create, FileAccess.ReadWrite, FileShare.Read, 1);
            });
        }

        public bool IsOpen => file != null;

        public static bool IsFileError(Exception error) => error is IOException || error is UnauthorizedAccessException;

        public void Write(string line)
        {
            if (IsOpen) Attempt(() => Append(line));
        }

        /// <summary>Writes last lines, which are taken back if more follows.</summary>
        public void WriteEnding(string lines)
        {
            if (IsOpen) Attempt(() => endingStart = Append(lines));
        }

        public void CopyTo(Stream copy)
        {
            try
            {
                file.Position = 0;
                file.CopyTo(copy);
            }
            finally
            {
                file.Seek(0, SeekOrigin.End);
            }
        }

        public void Dispose()
        {
            file?.Dispose();
            file = null;
        }

        private long Append(string line)
        {
            if (endingStart >= 0) file.SetLength(endingStart);
            endingStart = -1;
            var start = file.Position;
            var bytes = Encoding.UTF8.GetBytes(line + "\n");
            file.Write(bytes, 0, bytes.Length);
            return start;
        }

        private void Attempt(Action write)
        {
            try
            {
                write();
            }
            catch (Exception error) when (IsFileError(error))
            {
                Dispose();
                warn($"Tickscope cannot write {path}, and the game goes on without it: {error.Message}");
            }
        }
    }
}
