// This is C# 7, which cannot say what may be null.
#pragma warning disable CS8600, CS8601, CS8602, CS8603, CS8604, CS8605, CS8618, CS8622, CS8625, CS8769

namespace Tickscope.Internal
{
    using System;
    using System.IO;
    using System.Net;
    using System.Net.Sockets;
    using System.Text;

    /// <summary>The socket to the debugger, on loopback. A message is its length and then its JSON.</summary>
    internal sealed class Connection : IDisposable
    {
        private const int MaxBytes = 64 << 20;

        private readonly TcpClient client = new TcpClient(AddressFamily.InterNetwork) { NoDelay = true };
        private BinaryReader reader;

        public void Open(int port, string token)
        {
            client.Connect(IPAddress.Loopback, port);
            reader = new BinaryReader(client.GetStream());
            Send(new JsonObject { { "protocol", 1 }, { "token", token } });
        }

        /// <summary>Throws an IOException once the debugger has gone.</summary>
        public JsonObject Receive()
        {
            var length = reader.ReadInt32();
            if (length < 0 || length > MaxBytes) throw new InvalidDataException("The debugger's message is too long.");
            var bytes = reader.ReadBytes(length);
            if (bytes.Length < length) throw new EndOfStreamException();
            return (JsonObject)JsonReader.Parse(Encoding.UTF8.GetString(bytes));
        }

        public void Send(object message)
        {
            var text = JsonWriter.Tagged(message);
            var length = Encoding.UTF8.GetByteCount(text);
            if (length > MaxBytes)
            {
                var problem = $"a reply of {length >> 20} MiB is too long. Mark more of the state [NotState].";
                Send(new JsonObject { { "error", new JsonObject { { "message", problem } } } });
                return;
            }
            var frame = new byte[sizeof(int) + length];
            BitConverter.GetBytes(length).CopyTo(frame, 0);
            Encoding.UTF8.GetBytes(text, 0, text.Length, frame, sizeof(int));
            reader.BaseStream.Write(frame, 0, frame.Length);
        }

        public void Dispose()
        {
            reader?.Dispose();
            client.Dispose();
        }
    }
}
